"""The calls of every game."""

from stallmanite import _sdk

_sdk.fill(globals(), "")

log = print
