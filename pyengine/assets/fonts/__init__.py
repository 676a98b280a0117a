"""Fonts, and the textures that their letters are packed into."""
