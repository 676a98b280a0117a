"""The part of CSS that drawing programs write, for the properties that decide what a shape is."""

import re
from collections.abc import Iterable

from pyengine.assets.files import warn
from pyengine.assets.svg_document import Element
from pyengine.storage import FilePath

Style = dict[str, str]

INITIAL: Style = {  # of those that a child takes from its parent
    "color": "black", "fill": "black", "fill-opacity": "1", "stroke": "none", "stroke-opacity": "1",
    "stroke-width": "1", "visibility": "visible",
}  # fmt: skip
_PROPERTIES = {*INITIAL, "display", "opacity", "transform"}
_LONGEST_VALUE = 80  # more than any colour or length needs; each shape that inherits one reads it again
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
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
        style = {key: value.strip() for key, value in attributes.items() if key in _PROPERTIES}
        if self._rules:
            classes, own = [f".{name}" for name in attributes.get("class", "").split()], f"#{attributes.get('id', '')}"
            tag = element.name
            for selectors in ([""], [tag], classes, [tag + each for each in classes], [own], [tag + own]):
                found = [(*setting, key) for each in selectors for key, setting in self._rules.get(each, {}).items()]
                style |= {key: value for _, value, key in sorted(found)}
        style |= _declarations(_COMMENT.sub("", attributes.get("style", "")))
        given = ((key, value) for key, value in style.items() if value and value != "inherit")
        return {key: value if key == "transform" else value[:_LONGEST_VALUE] for key, value in given}


def _declarations(text: str) -> Style:
    pairs = ((key.strip().lower(), value) for key, _, value in (each.partition(":") for each in text.split(";")))
    return {key: value.replace("!important", "").strip() for key, value in pairs if key in _PROPERTIES}
