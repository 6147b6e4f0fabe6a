"""The conveyor game, in the whole board's coordinates."""

from stallmanite import _sdk

_sdk.fill(globals(), "conveyor.board")
