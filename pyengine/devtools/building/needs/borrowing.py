"""Finds where scripts ask the engine for a NumPy array or a Pillow image, and so borrow a library with no import.

Types are not known, so the name of such a property or function counts on any object that is not plainly the game's.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from pyengine.devtools.building.needs.expressions import name_of

_PROPERTIES = "cells colors heights normals outline pixels points poses positions samples scales triangles uvs yaws"
_FUNCTIONS = {"screenshot": "PIL"} | dict.fromkeys(("from_raw", "gte_project", "to_raw", "transform"), "numpy")
LIBRARY_BEHIND = dict.fromkeys(_PROPERTIES.split(), "numpy") | _FUNCTIONS


def borrowed(trees: Mapping[Path, ast.Module]) -> dict[str, str]:
    """Each module, with the first reason."""
    classes, found = _OwnClasses([node for tree in trees.values() for node in ast.walk(tree)]), dict[str, str]()
    for file, tree in trees.items():
        for line, name in sorted(_names_read(tree, classes)):
            if name in LIBRARY_BEHIND:
                found.setdefault(LIBRARY_BEHIND[name], f"{file.as_posix()}:{line} uses `{name}`")
    return found


class _OwnClasses:
    """What the scripts' classes hold, and what their variables are seen to be. Scopes are not told apart."""

    def __init__(self, nodes: list[ast.AST]) -> None:
        self._members: dict[str, set[str]] = defaultdict(set)  # by class
        self._kinds: dict[str, set[str]] = defaultdict(set)  # by variable, or ".attribute"; "" is unknown
        self._selves: dict[ast.AST, str] = {}
        in_classes = set[ast.AST]()
        for kind in (node for node in nodes if isinstance(node, ast.ClassDef)):
            in_classes.update(fields := [target for statement in kind.body for target in _assigned(statement)])
            inside = list(ast.walk(kind))
            self._selves |= {node: kind.name for node in inside if isinstance(node, ast.Name) and node.id == "self"}
            fields += [each for node in inside for each in _assigned(node) if getattr(each, "value", 0) in self._selves]
            self._members[kind.name].update(map(name_of, fields), (getattr(each, "name", "") for each in kind.body))
        typed: dict[ast.AST, str] = {each: _kind_given(node) for node in nodes for each in _assigned(node)}
        for node in nodes:
            if isinstance(node, ast.arg):
                self._kinds[node.arg].add(name_of(node.annotation or node))
            elif isinstance(getattr(node, "ctx", None), ast.Store):
                self._kinds["." * (node in in_classes) + _key(node)].add(typed.get(node, ""))

    def has(self, owner: ast.expr, name: str) -> bool:
        kinds = {self._selves[owner]} if owner in self._selves else self._kinds.get(_key(owner), {""})
        return all(name in self._members.get(kind, ()) for kind in kinds)


def _names_read(tree: ast.Module, classes: _OwnClasses) -> Iterator[tuple[int, str]]:
    nodes = list(ast.walk(tree))
    set_only = {target for node in nodes for target in _assigned(node)}
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    for node in nodes:
        match node:
            case ast.Attribute(owner, name) if node not in set_only and not classes.has(owner, name):
                if name in _FUNCTIONS or node not in called:
                    yield node.lineno, name
            case ast.Call(function, arguments) if name_of(function) in ("getattr", "attrgetter", "methodcaller"):
                yield from ((node.lineno, str(each.value)) for each in arguments if isinstance(each, ast.Constant))
            case ast.ImportFrom(str(module), aliases) if module.startswith("pyengine"):
                yield from ((node.lineno, alias.name) for alias in aliases)


def _assigned(node: ast.AST) -> list[ast.expr]:
    """What a statement sets without reading it, as `+=` would."""
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []
    return [each for target in targets for each in (target.elts if isinstance(target, ast.Tuple) else [target])]


def _kind_given(assignment: ast.AST) -> str:
    match assignment:
        case ast.AnnAssign(annotation=kind) | ast.Assign(value=ast.Call(kind)):
            return name_of(kind)
    return ""


def _key(node: ast.AST) -> str:
    return f".{node.attr}" if isinstance(node, ast.Attribute) else name_of(node) or "?"
