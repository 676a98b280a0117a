"""The autopilot. It only presses buttons and moves the stick, so its laps record and replay like a player's."""

from math import radians, sqrt

import pyengine as pe

from .car import BRAKING, CORNERING, TOP_SPEED, Car, turn_rate

STEP = 4.0  # metres between the speeds that are planned
CAUTION = 0.62  # the share of the car's grip that the plan uses
SLOWEST = 7.0  # m/s


class Driver:
    def __init__(self, track: pe.Track) -> None:
        self._track = track
        count = max(round(track.length / STEP), 2)
        directions = [track.direction(index / count) for index in range(-1, count + 1)]
        bends = [radians(a.angle_between(b)) / (2 * STEP) for a, b in zip(directions, directions[2:], strict=False)]
        self._speeds = [pe.math.clamp(sqrt(CORNERING * CAUTION / (bend or 1e-9)), SLOWEST, TOP_SPEED) for bend in bends]
        if not track.closed:
            self._speeds[-1] = 0.0
        for index in [*reversed(range(count))] * 2:  # twice, to brake for a bend just after the line
            if track.closed or index < count - 1:
                ahead = self._speeds[(index + 1) % count]
                self._speeds[index] = min(self._speeds[index], sqrt(ahead * ahead + 2 * BRAKING * CAUTION * STEP))

    def drive(self, car: Car, controls: pe.Input) -> None:
        """Steers along the arc that meets the road a little way ahead (pure pursuit)."""
        reach = 5 + 0.3 * abs(car.speed)
        target = self._track.point(car.t + reach / self._track.length)
        error = pe.math.angle_difference(car.yaw, pe.math.angle_to(car.position, target))
        wanted_rate = 2 * max(car.speed, 1) * pe.math.sin(radians(pe.math.clamp(error, -90, 90))) / reach
        controls.stick = (-wanted_rate / turn_rate(max(car.speed, 1)), 0)

        planned = self._speeds[min(int(car.t * len(self._speeds)), len(self._speeds) - 1)]
        pedal = pe.Key.A if car.speed < planned else pe.Key.B if car.speed > planned + 1 else 0
        controls.release((pe.Key.A | pe.Key.B) ^ pedal)
        controls.press(pedal)
