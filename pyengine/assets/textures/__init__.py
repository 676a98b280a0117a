"""Images to draw with, and the formats that devices hold them in."""
