"""Makes a whole circuit of a drawing and its laid-out road."""

from collections.abc import Sequence
from pathlib import Path

from pyengine.assets.drawing import Drawing
from pyengine.base.frozen import replace
from pyengine.core.base.arrays import full
from pyengine.core.road.road import Road
from pyengine.racing.circuit.branches import Branch, read_branches
from pyengine.racing.circuit.features import Feature, patches_on, read_features, stunts_on
from pyengine.racing.circuit.objects_layer import read_markers
from pyengine.racing.circuit.obstacles import read_obstacles
from pyengine.racing.course import Course
from pyengine.racing.road.bridges import CLEARANCE
from pyengine.racing.road.forks import ForkError, Junctions, graft, mark_junctions
from pyengine.racing.road.layout import Layout
from pyengine.racing.road.plan import Plan
from pyengine.racing.road.stunts import missed_jumps, sculpt
from pyengine.racing.road.survey import LineSurvey, Survey
from pyengine.racing.road.ways import Patch, completed, ribbon_of, shaped

_STEEPEST_PLAIN = 60.0  # degrees of banking


def read_circuit(drawing: Drawing, layout: Layout) -> Course:
    design, notes, flaws = layout.design, list(layout.bridge_notes), list(layout.flaw_notes)
    plans = [Plan(layout)]
    branches = read_branches(drawing, plans[0], flaws)
    features = read_features(drawing, design.scale, plans + [branch.plan for branch in branches], flaws)
    banks = () if design.banking_graph is None else design.banking_graph[:, 1].tolist()
    survey: Survey = LineSurvey(layout)
    if branches or features or any(abs(bank) > _STEEPEST_PLAIN for bank in banks):
        plans = _Shaper(drawing, features, notes, flaws).network(plans[0], branches)
        survey = Survey(plans[0].way.road, plans)
    solids, markers = read_obstacles(drawing, design.scale, survey), read_markers(drawing, design.scale, survey)
    ways = [plan.way for plan in plans]
    return Course(drawing.path, Path(drawing.path).name, ways, survey, design.scale, markers, solids, flaws, notes)


class _Shaper:
    def __init__(self, drawing: Drawing, features: list[Feature], notes: list[str], flaws: list[str]) -> None:
        self._drawing, self._features, self._notes, self._flaws = drawing, features, notes, flaws

    def network(self, main: Plan, branches: Sequence[Branch]) -> list[Plan]:
        """The road, and the branches that could be joined to it."""
        ribbon = ribbon_of(main.way)
        stunts = sculpt(ribbon, main.way.road, stunts_on(self._drawing, self._features, 0), self._flaws)
        main.way, main.sources = shaped(main.way, ribbon)
        self._notes += map(str, stunts)
        self._flaws += missed_jumps(main.way.road, stunts, main.sources)
        road, plans = main.way.road, list[Plan]()
        assert road.kinds is not None  # it has just been shaped
        kinds = road.kinds.copy()
        for number, branch in enumerate(branches, 1):
            try:
                junctions = self._join(branch, number, main, [road, *(plan.way.road for plan in plans)])
            except ForkError as error:
                self._flaws.append(f"left out the branch at {branch.place}: {error}")
            else:
                mark_junctions(kinds, road, junctions)
                plans.append(branch.plan)
        main.way = replace(main.way, patches=tuple(patches_on(self._drawing, self._features, 0, main)))
        main.way = completed(main.way, kinds, None, tuple(plan.way.road for plan in plans))
        return [main, *plans]

    def _join(self, branch: Branch, number: int, main: Plan, roads: list[Road]) -> Junctions:
        plan, flat = branch.plan, branch.plan.way.road
        for rise in (0, CLEARANCE, 2 * CLEARANCE) if branch.rise is None else (branch.rise,):
            ribbon = ribbon_of(plan.way)
            junctions = graft(ribbon, flat, roads[0], main.along_way(branch.start), main.along_way(branch.end), rise)
            if (clash := next(filter(None, [ribbon.clash_with(road) for road in roads]), None)) is None:
                break
        else:
            x, y = (each / main.layout.design.scale for each in clash or ())
            raise ForkError(f"it runs into another road at ({x:.0f}, {y:.0f}); move it, or set its data-height")
        stunts = sculpt(ribbon, flat, stunts_on(self._drawing, self._features, number), self._flaws)
        plan.way, plan.sources = shaped(plan.way, ribbon)
        patches, road = patches_on(self._drawing, self._features, number, plan), plan.way.road
        if (branch.grip, branch.drag) != (1, 0):
            first, last = (round(plan.along_way(place) / road.length * road.steps) for place in junctions.own[1:3])
            patches.append(
                Patch(first, full((-1e4, 1e4), "float64", last - first, 2), branch.grip, branch.drag, 0, None)
            )
        plan.way = replace(plan.way, patches=tuple(patches))
        plan.way = completed(plan.way, road.kinds, [junctions.progress(source) for source in plan.sources])
        bypassed = junctions.main[3] - junctions.main[0]
        self._notes.append(f"a branch of {road.length:.0f} m at {branch.place} bypasses {bypassed:.0f} m of the road")
        self._notes += map(str, stunts)
        self._flaws += missed_jumps(plan.way.road, stunts, plan.sources)
        return junctions
