"""Counts the core's ARM instructions, and writes the built-in profiles' costs: `make costs`."""
