"""Other people's file formats, read into assets. Each is imported when a game first loads such a file."""
