"""`python -m stallmanite`."""

from ._program import main

main()
