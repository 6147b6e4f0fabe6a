"""Looking ahead in the conveyor game."""

from stallmanite import _sdk

_sdk.fill(globals(), "conveyor.model")
