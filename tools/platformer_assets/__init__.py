"""Makes the platformer's art and sound."""
