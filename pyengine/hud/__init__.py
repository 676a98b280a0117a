"""Text, sprites and buttons over the picture."""
