"""What a game is made of: objects, crowds, particles, the camera and the HUD."""
