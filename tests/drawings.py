"""Small SVG circuits, for the tests of tracks."""

import pytest

import pyengine as pe

SPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
CIRCLE = '<path stroke="red" d="M 100,0 A 100,100 0 0 1 -100,0 A 100,100 0 0 1 100,0 Z"/>'  # turns right
STRAIGHT = '<path id="road" d="M 0,0 H 1000"/>'
EIGHT = (
    '<path id="road" d="M -200,-100 L 200,100 C 400,200 400,-200 200,-100 L -200,100 C -400,200 -400,-200 -200,-100"/>'
)

quiet = pytest.mark.filterwarnings("ignore::pyengine.racing.track.TrackWarning")


def write(folder, body, root=""):
    (folder / "a.svg").write_text(f"<svg {SPACES} {root}>{body}</svg>", encoding="utf-8")
    return folder / "a.svg"


def load(folder, body, root="", **options):
    return pe.Track.from_svg(write(folder, body, root), **options)


def road(d):
    return f'<path id="road" d="{d}"/>'


def layer(label, body):
    return f'<g inkscape:groupmode="layer" inkscape:label="{label}">{body}</g>'


def graph(name, d, bottom, top):
    """In a box from (0, 500) to (100, 600)."""
    return (
        f'<path inkscape:label="{name.title()}" d="{d}"/><rect id="{name}-scale" y="500" width="100" height="100"/>'
        f'<text id="{name}-top"><tspan>{top}</tspan></text><text inkscape:label="{name}-bottom">{bottom}</text>'
    )
