"""The part of CSS that drawing programs write, for the properties that decide what a shape is."""

import re
from collections.abc import Iterable

from pyengine.base.files import warn
from pyengine.base.storage import FilePath
from pyengine.importers.svg.document import Element
from pyengine.importers.svg.paints import is_paint

Style = dict[str, str]

INITIAL: Style = {  # of those that a child takes from its parent
    "color": "black", "fill": "black", "fill-opacity": "1", "stroke": "none", "stroke-opacity": "1",
    "stroke-width": "1", "visibility": "visible",
}  # fmt: skip
_PROPERTIES = {*INITIAL, "display", "opacity", "transform", "clip-path", "mask"}
_PROPERTIES |= {"stop-color", "stop-opacity", "vector-effect"}
_PAINTS = {"color", "fill", "stroke", "stop-color"}
_LONGEST_VALUE = 160  # more than any colour or length needs; each shape that inherits one reads it again
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_VARIABLE = re.compile(r"\Avar\(\s*--[\w-]+\s*,(.*)\)\Z")  # Figma gives its colours as the defaults of variables
_IMPORTANT = "!important"
_SIMPLE = re.compile(r"(?:\*|[\w-]+)?(?:[.#][\w-]+)?")


class StyleSheet:
    def __init__(self, path: FilePath, elements: Iterable[Element]) -> None:
        self._rules: dict[str, dict[str, tuple[int, str]]] = {}  # by selector and property, with the rule's number
        text = _COMMENT.sub("", "\n".join(element.text for element in elements if element.name == "style"))
        unread = None
        for number, rule in enumerate(text.split("}")):
            selectors, _, body = rule.partition("{")
            if "{" in body or not (style := _declarations(body)):  # a rule in a rule is for print and the like
                continue
            for selector in map(str.strip, selectors.rpartition(";")[2].split(",")):
                if _SIMPLE.fullmatch(selector):
                    numbered = {key: (number, value) for key, value in style.items()}
                    self._rules.setdefault(selector.removeprefix("*"), {}).update(numbered)
                elif ":" not in selector and not selector.startswith("@"):
                    unread = unread or selector
        if unread:
            warn(path, f"the style for {unread!r:.60} is left out; only a tag, a class or an id can be selected")

    def own_style(self, element: Element) -> Style:
        """From the weakest to the strongest: attributes, rules by how specific they are, and the style attribute."""
        attributes = element.attributes
        settings = [(key, value) for key, value in attributes.items() if key in _PROPERTIES]
        if self._rules:
            classes, own = [f".{name}" for name in attributes.get("class", "").split()], f"#{attributes.get('id', '')}"
            tag = element.name
            for selectors in ([""], [tag], classes, [tag + each for each in classes], [own], [tag + own]):
                found = [(*setting, key) for each in selectors for key, setting in self._rules.get(each, {}).items()]
                settings += ((key, value) for _, value, key in sorted(found))
        settings += _declarations(_COMMENT.sub("", attributes.get("style", ""))).items()
        style = {key: _plain(key, value) for key, value in _in_force(settings).items()}
        return {key: value for key, value in style.items() if value != "inherit"}


def _declarations(text: str) -> Style:
    pairs = ((key.strip().lower(), value) for key, _, value in (each.partition(":") for each in text.split(";")))
    return _in_force((key, value) for key, value in pairs if key in _PROPERTIES)


def _in_force(settings: Iterable[tuple[str, str]]) -> Style:
    """The last of each that can be read, as in CSS: Figma follows a colour with the same one in a newer syntax."""
    style: Style = {}
    for key, value in settings:
        plain = _plain(key, value)
        is_read = plain == "inherit" or (is_paint(plain) if key in _PAINTS else bool(plain))
        if is_read and (_IMPORTANT in value or _IMPORTANT not in style.get(key, "")):
            style[key] = value if key == "transform" else plain + _IMPORTANT * (_IMPORTANT in value)
    return style


def _plain(key: str, value: str) -> str:
    value = value.replace(_IMPORTANT, "").strip()
    return value if key == "transform" else _VARIABLE.sub(r"\1", value[:_LONGEST_VALUE]).strip()
