"""Counts a frame's work, and estimates the time that a device would take."""
