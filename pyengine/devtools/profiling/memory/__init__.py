"""Watches a game's memory, and judges whether it fits."""
