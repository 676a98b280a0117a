"""Plays built games in Chromium."""
