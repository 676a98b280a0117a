"""Reads the pack, which holds a built game's assets."""
