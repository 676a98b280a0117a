"""pyengine against the other engines, each in the fastest ways that we know for it."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import NamedTuple

from .frames import play
from .processes import MeasurementError, in_turns, job
from .table import Plan, Row, milliseconds


class Peer(NamedTuple):
    title: str
    library: str
    engine: str
    options: dict[str, object]


def _panda(renderer: str, *, cells: bool = False) -> Peer:
    title = f"Panda3D, {renderer}{', in cells' * cells}"
    return Peer(title, "panda3d", "with_panda", {"renderer": renderer, "cells": cells})


_RAYLIB = Peer("raylib, gl", "raylib", "with_raylib", {})
_INSTANCED = _RAYLIB._replace(title="raylib, gl, culled and instanced")
_PEERS = {
    "terrain": [_panda("software"), _panda("software", cells=True), _panda("gl"), _panda("gl", cells=True), _RAYLIB],
    "field": [_panda("software", cells=True), _panda("gl", cells=True), _INSTANCED],
    "swarm": [_INSTANCED],  # Panda3D would move a node for each cube, as in "scripted"
    "scripted": [_panda("software"), _panda("gl"), _INSTANCED],
    "particles": [Peer("NumPy, in place", "numpy", "with_numpy", {})],
}


def compare(name: str, plan: Plan) -> Iterator[Row]:
    """The software renderer meets every peer, and the GL renderer those that use GL. The fastest comes first."""
    scene, peers = plan.scene(name), list[Peer]()
    for peer in _PEERS[name]:
        if find_spec(peer.library) is None:
            yield Row(name, "", peer.title, "", "not installed")
        elif "gl" in plan.renderers or not _uses_gl(peer):
            peers.append(peer)
    renderers = ["software"] if name == "particles" else plan.renderers
    jobs = [job(play, "ours", scene, plan.seconds, renderer=renderer) for renderer in renderers]
    jobs += [job(play, peer.engine, scene, plan.seconds, **peer.options) for peer in peers]
    results = in_turns(jobs, plan.rounds)
    theirs = sorted(zip(peers, results[len(renderers) :], strict=True), key=lambda pair: pair[1]["frame"])
    for renderer, ours in zip(renderers, results, strict=False):
        what = f"{name} of {scene.count:,}" + ("" if name == "particles" else f", {renderer}")
        rivals = [(peer, other) for peer, other in theirs if renderer == "software" or _uses_gl(peer)]
        if not rivals:
            yield Row(what, milliseconds(ours["frame"]))
        for peer, other in rivals:
            _check_same_picture(peer, ours["covered"], other["covered"])
            lead = f"{other['frame'] / ours['frame']:.2f}x as fast"
            yield Row(what, milliseconds(ours["frame"]), peer.title, milliseconds(other["frame"]), lead)


def _uses_gl(peer: Peer) -> bool:
    return peer.library == "raylib" or peer.options.get("renderer") == "gl"


def _check_same_picture(peer: Peer, ours: float, theirs: float) -> None:
    """Loosely: Panda3D's software renderer draws small things a fifth larger."""
    if abs(ours - theirs) > 0.3 * max(ours, theirs):
        raise MeasurementError(f"pyengine covered {ours:.2%} of the screen, but {peer.title} {theirs:.2%}")
