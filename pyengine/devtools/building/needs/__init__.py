"""What a game needs: its files, its libraries and the engine's extras."""
