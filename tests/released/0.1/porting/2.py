# platforms/scanlines.py
from .software import SoftwareRenderer


class Scanlines(SoftwareRenderer):
    def read(self, screen=0):
        pixels = super().read(screen).copy()
        pixels[1::2] //= 2
        return pixels


def open_renderer(sizes, window):
    return Scanlines(sizes)
