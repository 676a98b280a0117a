"""From a scene to pixels: views, screens, the window, and what is drawn over them."""
