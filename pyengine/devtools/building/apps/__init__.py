"""Games that carry their own Python: apps for desktops, and ports for handhelds."""
