"""SVG, as drawing programs write it."""
