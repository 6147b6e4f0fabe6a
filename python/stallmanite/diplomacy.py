"""Diplomacy."""

from stallmanite import _sdk

_sdk.fill(globals(), "diplomacy")
