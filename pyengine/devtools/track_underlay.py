"""Puts a picture under a drawing, as a locked layer, and leaves the rest of its text as it is."""

import re
from functools import partial
from pathlib import Path
from xml.parsers import expat

from pyengine.base.stamps import Output
from pyengine.base.storage import FilePath
from pyengine.importers.svg.document import INKSCAPE, read_elements, read_xml

_LAYER_ID = "pyengine-underlay"

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
_LAYER = f"""<g id="{_LAYER_ID}" xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
     xmlns:inkscape="{INKSCAPE}"
     xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd"
     inkscape:groupmode="layer" inkscape:label="underlay" sodipodi:insensitive="true">
    <image x="{{:.10g}}" y="{{:.10g}}" width="{{:.10g}}" height="{{:.10g}}" preserveAspectRatio="none"
           xlink:href="{{}}"/>
  </g>"""

_UNTOUCHED_LAYER = re.compile(b'[^"]*'.join(map(re.escape, re.split(rb"\{.*?\}", _LAYER.encode()))))


def underlay_output(drawing: FilePath) -> Output:
    """The stamp stands in the layer, so that a copy of the copy drops it."""

    def place(data: bytes) -> int:
        return data.find(b">", data.find(f'<g id="{_LAYER_ID}"'.encode())) + 1

    name = f"an underlaid copy of {Path(drawing).name}"
    return Output(name, b"<?xml", lambda stamp: b"<!-- %s -->" % stamp, place, partial(_adds_only_the_layer, drawing))


def _adds_only_the_layer(drawing: FilePath, copy: bytes) -> bool:
    fresh = with_underlay(drawing, "", (0, 0, 0, 0))
    return _UNTOUCHED_LAYER.sub(b"", copy) == _UNTOUCHED_LAYER.sub(b"", fresh)


def with_underlay(path: FilePath, uri: str, box: tuple[float, float, float, float]) -> bytes:
    """The drawing's text with the picture at `box`: x, y, width and height. An earlier underlay is replaced."""
    read_elements(path)  # for its errors
    text, layer = read_xml(path).lstrip().encode(), _LAYER.format(*box, uri).encode()
    marks = _marks(text)
    root = next(number for number, (_, depth, _) in enumerate(marks) if depth == 1)
    inside = marks[root + 1][0]
    for number, (start, depth, element_id) in enumerate(marks):
        if element_id == _LAYER_ID and depth > 1:
            closing = next(later for later in range(number + 1, len(marks)) if marks[later][1] < depth)
            end = marks[closing + 1][0]
            if depth == 2:  # the designer may have raised it above a background
                return _DECLARATION + text[:start] + layer + text[end:]
            text = text[:start] + text[end:]  # the groups around it may be transformed
            break
    return _DECLARATION + text[:inside] + b"\n  " + layer + text[inside:]


def _marks(text: bytes) -> list[tuple[int, int, str | None]]:
    """Where each tag or run of text starts, how many elements are open after it, and a start tag's id."""
    parser = expat.ParserCreate("utf-8")
    marks: list[tuple[int, int, str | None]] = [(0, 0, None)]

    def mark(opened: int, element_id: str | None = None) -> None:
        marks.append((parser.CurrentByteIndex, marks[-1][1] + opened, element_id))

    parser.StartElementHandler = lambda _, attributes: mark(1, attributes.get("id"))
    parser.EndElementHandler = lambda _: mark(-1)
    parser.DefaultHandler = lambda _: mark(0)
    parser.Parse(text, True)
    return marks
