"""Wheels for other machines: the engine's, and a game's."""
