"""Other people's file formats, read into assets. assets/importing.py lists the readers, and loads each by name."""
