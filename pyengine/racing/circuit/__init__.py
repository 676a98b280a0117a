"""Finds a circuit in a drawing: its road, its graphs, and what stands on it."""
