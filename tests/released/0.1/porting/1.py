# platforms/window/frame_buffer.py
import os

import numpy as np

from pyengine.errors import NoWindowError


class FrameBuffer:
    def __init__(self, title, size, scale, listener):
        try:
            self._device = open(os.environ.get("FRAMEBUFFER", "/dev/fb0"), "r+b", buffering=0)
        except OSError as error:  # the next window is then tried
            raise NoWindowError(f"there is no frame buffer ({error.strerror})") from None

    def poll(self):
        """Read the buttons here, and call `listener.control("pad_a", True)` or `listener.stick(x, y)`."""

    def present(self, picture):
        rgba = picture if isinstance(picture, np.ndarray) else picture.read()
        self._device.seek(0)
        self._device.write(rgba[..., [2, 1, 0, 3]].tobytes())

    def close(self):
        self._device.close()
