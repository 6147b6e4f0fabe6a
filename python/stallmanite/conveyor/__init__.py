"""The conveyor game, in your own zone's coordinates."""

from stallmanite import _sdk

from . import board as board
from . import model as model

_sdk.fill(globals(), "conveyor")
