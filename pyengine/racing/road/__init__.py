"""Lays out a road, and makes its meshes."""
