"""What the player does, as one state for every device."""
