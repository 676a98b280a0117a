"""The two circuits, as SVG that Inkscape can edit further. One unit is a metre."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

_COLORS = {
    "coin": "gold",
    "repair": "limegreen",
    "nitro": "dodgerblue",
    "pad": "cyan",
    "boost": "cyan",
    "ramp": "orange",
}
Marker = tuple[str, float, float]  # a label, the part of a lap, and metres to the right


@dataclass
class Circuit:
    title: str
    bends: list[tuple[int, int]]  # the road passes through them
    heights: list[tuple[float, float]]  # the part of a lap, and metres
    markers: list[Marker]
    features: tuple[Marker, ...] = ()  # whose labels go on with their attributes
    branch: str = ""  # its attributes

    def svg(self) -> str:
        curves = _smooth_loop(np.array(self.bends, float))
        road = f"M {_pair(curves[0, 0])}" + "".join(f"\n    C {' '.join(map(_pair, curve[1:]))}" for curve in curves)

        graph = [(20 + 600 * t, 620 - 2.5 * metres) for t, metres in self.heights]
        height = f"M {_pair(graph[0])}" + "".join(
            f"\n    C {_pair(((a[0] + b[0]) / 2, a[1]))} {_pair(((a[0] + b[0]) / 2, b[1]))} {_pair(b)}"
            for a, b in pairwise(graph)
        )
        return f"""<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
     viewBox="0 0 680 640">
  <title>{self.title}</title>
  <path id="road" fill="none" stroke="#444" stroke-width="14" data-banking="9"
    d="{road} Z"/>
  <rect id="height-scale" x="20" y="520" width="600" height="100" fill="#eee"/>
  <text id="height-top" x="626" y="526">40 m</text>
  <text id="height-bottom" x="626" y="620">0 m</text>
  <path id="height" fill="none" stroke="green" d="{height}"/>
  <g id="objects" inkscape:groupmode="layer" inkscape:label="objects">
{_circles(curves, self.markers)}
  </g>{self._extras(curves)}
</svg>
"""

    def _extras(self, curves: np.ndarray) -> str:
        if not self.features:
            return ""
        return f"""
  <path id="branch" fill="none" stroke="#777" stroke-width="10" {self.branch}/>
  <g id="features" inkscape:groupmode="layer" inkscape:label="features">
{_circles(curves, self.features)}
  </g>"""


def _circles(curves: np.ndarray, markers: Sequence[Marker]) -> str:
    u = np.linspace(0, 1, 200, endpoint=False)[:, None]
    line = np.concatenate(
        [(1 - u) ** 3 * a + 3 * u * (1 - u) * ((1 - u) * b + u * c) + u**3 * d for a, b, c, d in curves]
    )
    steps = np.roll(line, -1, 0) - line
    lengths = np.linalg.norm(steps, axis=1)
    circles = []
    for text, t, offset in markers:
        label, *attributes = text.split()
        at = np.searchsorted(np.cumsum(lengths), t * lengths.sum())
        x, y = line[at] + steps[at, ::-1] * (-1, 1) / lengths[at] * offset
        radius, color = 3 if label == "boost" else 1.5, _COLORS.get(label, "red")
        place = " ".join([f'cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{color}"', *attributes])
        circles.append(f'    <circle inkscape:label="{label}" {place}/>')
    return "\n".join(circles)


def _smooth_loop(points: np.ndarray) -> np.ndarray:
    """The Bézier curves of a closed cubic spline. Its curvature never jumps, so the bends flow."""
    after, ones = np.roll(points, -1, 0), np.eye(len(points))
    ahead = np.linalg.norm(after - points, axis=1)[:, None]
    behind, chords = np.roll(ahead, 1, 0), (after - points) / ahead
    system = ahead * np.roll(ones, -1, 1) + 2 * (ahead + behind) * ones + behind * np.roll(ones, 1, 1)
    along = np.linalg.solve(system, 3 * (ahead * np.roll(chords, 1, 0) + behind * chords))
    return np.stack([points, points + along * ahead / 3, after - np.roll(along, -1, 0) * ahead / 3, after], 1).round(1)


def _pair(point: "np.ndarray | tuple[float, float]") -> str:
    return f"{point[0]:g},{point[1]:g}"


def _coins(t: float, first: float, last: float) -> list[Marker]:
    return [("coin", t + 0.005 * index, offset) for index, offset in enumerate(np.linspace(first, last, 5))]


CIRCUITS = {
    "meadow": Circuit(
        "Heron Park",
        [(230, 440), (340, 440), (470, 440), (590, 400), (600, 300), (520, 250), (495, 180), (505, 90), (425, 45),
         (330, 85), (230, 75), (120, 60), (55, 140), (90, 230), (85, 300), (70, 380), (135, 435)],
        [(0, 6), (0.07, 6), (0.19, 13), (0.29, 7), (0.47, 27), (0.58, 15), (0.68, 23), (0.86, 4), (0.95, 6), (1, 6)],
        [*_coins(0.07, -3, -3), *_coins(0.2, 3, -3), *_coins(0.34, 0, 4), *_coins(0.52, -4, 0), *_coins(0.71, 4, 4),
         *_coins(0.87, -3, 3), ("pad", 0.115, 3.5), ("pad", 0.4, -3), ("pad", 0.6, 0), ("ramp", 0.77, -3),
         ("nitro", 0.27, -4.5), ("nitro", 0.66, 4.5), ("repair", 0.47, 4.5), ("repair", 0.93, -4.5),
         ("barrel", 0.15, -4.5), ("barrel", 0.152, -2.5), ("barrel", 0.44, 4.5), ("barrel", 0.64, 4),
         ("barrel", 0.785, -4), ("barrel", 0.785, -2), ("mine", 0.31, 0), ("mine", 0.57, 0), ("hunter", 0.83, 5)],
    ),
    "neon": Circuit(
        "Neon Mesa",
        [(590, 300), (590, 200), (560, 90), (450, 70), (375, 165), (300, 290), (220, 405), (105, 425), (50, 330),
         (65, 230), (65, 125), (150, 75), (245, 145), (335, 235), (405, 325), (460, 430), (535, 455), (585, 390)],
        [(0, 3), (0.07, 3), (0.16, 8), (0.27, 2), (0.34, 2), (0.44, 11), (0.52, 5), (0.61, 9), (0.7, 19), (0.77, 19),
         (0.85, 5), (0.95, 3), (1, 3)],
        [*_coins(0.1, 3, 3), *_coins(0.16, -4, 0), *_coins(0.4, 3, -3), *_coins(0.49, 0, 0), *_coins(0.73, -3, 3),
         *_coins(0.88, 4, 0), ("nitro", 0.2, 4.5), ("nitro", 0.62, -4.5), ("repair", 0.44, -4.5), ("repair", 0.93, 4.5),
         ("barrel", 0.14, 4.5), ("barrel", 0.64, -4), ("barrel", 0.84, 3), ("mine", 0.17, 0), ("mine", 0.41, 0),
         ("hunter", 0.45, 5), ("hunter", 0.86, -5)],
        (('gap data-length="24"', 0.32, 0), ('loop data-radius="22"', 0.535, 0), ('twist data-length="220"', 0.745, 0),
         ('open data-length="90" data-side="left"', 0.9, 0), ("boost", 0.03, 3.5), ("boost", 0.285, 0),
         ("boost", 0.5, -3), ("boost", 0.68, 3)),
        'data-width="9" data-drag="0.1" data-surface="#1c4a66"\n'
        '    d="M 590,240 C 590,170 550,135 500,135 C 440,135 390,150 362,187"',
    ),
}  # fmt: skip
