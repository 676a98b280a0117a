"""pyglet's window, mended for each system. pyglet must be configured before this is imported."""
