"""Makes a game into static files that a browser plays."""
