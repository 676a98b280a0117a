"""An arcade car: it grips up to a limit, slides a little, and is kept in by the barriers."""

from math import degrees

import numpy as np

import pyengine as pe
from pyengine.math import clamp, smooth_follow

from . import art
from .scenery import RUN_OFF

LENGTH, WIDEST, TALLEST = 4.2, 2.4, 2.4  # metres
THRUST, BRAKING = 17.0, 30.0  # m/s²
TOP_SPEED, TOP_REVERSE, TOP_OFF_ROAD = 62.0, 9.0, 20.0  # m/s
CORNERING = 30.0  # m/s² sideways
TIGHTEST_TURN = 5.5  # metres of radius


def fitted_model(model: pe.Model) -> pe.Model:
    """Any model as a car: on the ground, car-sized, and with its lower end towards -Z as its nose."""
    low, high = model.bounds()
    model = model.transformed(pe.Mat4.translate((-(low.x + high.x) / 2, -low.y, -(low.z + high.z) / 2)))
    width, height, length = high - low
    if width > length:
        model, width, length = model.transformed(pe.Mat4.rotate(pe.Quat.from_angles(90))), length, width
    points = np.concatenate([mesh.positions for mesh in model.meshes])
    front, back = (points[side * points[:, 2] >= length / 5, 1].max(initial=0) for side in (-1, 1))
    scale = 1 / (max(length / LENGTH, width / WIDEST, height / TALLEST) or 1)
    return model.transformed(pe.Mat4.rotate(pe.Quat.from_angles(180 if front > back else 0)) @ pe.Mat4.scale(scale))


def turn_rate(speed: float) -> float:
    """Radians a second at full lock."""
    return min(abs(speed) / TIGHTEST_TURN, CORNERING / max(abs(speed), 1))


class Car(pe.GameObject):
    def put_on(self, track: pe.Track, model: pe.Model) -> None:
        self.track, self.offset = track, 0.0
        self.velocity, self.speed, self.steering = pe.Vec3(), 0.0, 0.0
        self.chassis = self.game.spawn(model, parent=self)
        low, high = model.bounds()
        self.game.spawn(
            pe.Mesh.plane(),
            position=(0, 0.04, 0),
            scale=((high.x - low.x) * 1.5, 1, (high.z - low.z) * 1.3),
            material=pe.Material(texture=art.puff(), color=(0, 0, 0, 210), lit=False),
            parent=self,
            name="shadow",
        )
        self.exhaust = self.game.emit(
            name="exhaust", parent=self, position=(0, 0.45, high.z), capacity=96, texture=art.puff(),
            life=0.45, life_spread=0.4, direction=(0, 0.2, 1), cone=14, speed=3, inherit=0.88, gravity=(0, 1, 0),
            size=0.18, end_size=0.8, spin=120, spin_spread=1, color=(235, 235, 240, 150), end_color=(150, 150, 160, 0),
        )  # fmt: skip
        self.dust = self.game.emit(
            name="dust", parent=self, position=(0, 0.2, high.z * 0.6), capacity=64, texture=art.puff(), radius=0.9,
            life=0.7, cone=50, speed=2.5, inherit=0.55, size=0.6, end_size=2.0, size_spread=0.4,
            color=(206, 180, 130, 150), end_color=(206, 190, 150, 0),
        )  # fmt: skip
        self.t = 0.0 if track.closed else 20 / track.length
        self.recover()

    def recover(self) -> None:
        """Back to the middle of the road, at rest."""
        self.velocity, self.speed = pe.Vec3(), 0.0
        self.teleport(self.track.point(self.t))
        self.yaw = pe.math.angle_to((0, 0, 0), self.track.direction(self.t))

    def update(self, dt: float) -> None:
        hold, stick = self.game.input.hold, self.game.input.stick
        wheel = clamp(stick.x + (pe.Key.RIGHT in hold) - (pe.Key.LEFT in hold), -1, 1)
        throttle = bool(hold & (pe.Key.A | pe.Key.UP | pe.Key.STICK_UP))
        braking = bool(hold & (pe.Key.B | pe.Key.DOWN | pe.Key.STICK_DOWN))
        off_road = abs(self.offset) > self.track.width / 2 + 0.5

        self.steering = smooth_follow(self.steering, wheel, 9, dt)
        self.yaw -= degrees(self.steering * turn_rate(self.speed) * dt) * (1 if self.speed >= 0 else -1)
        forward, right = self.forward, self.right
        speed, slip = self.velocity.dot(forward), self.velocity.dot(right)
        self.speed = speed + self._acceleration(speed, throttle, braking, off_road) * dt
        self.velocity = forward * self.speed + right * smooth_follow(slip, 0, 5 if off_road else 10, dt)
        self.position += self.velocity * dt
        self._stay_inside(dt)

        self.chassis.roll = self.steering * min(abs(speed) / 12, 3)
        self.exhaust.rate = 110 if throttle else 20
        self.dust.rate = 70 if off_road and abs(speed) > 4 else 0

    @staticmethod
    def _acceleration(speed: float, throttle: bool, braking: bool, off_road: bool) -> float:
        if braking:
            return -BRAKING if speed > 0.5 else -THRUST / 2 * (1 + speed / TOP_REVERSE)
        pace = speed / (TOP_OFF_ROAD if off_road else TOP_SPEED)
        return max(THRUST * (throttle - pace * abs(pace)) - (0 if throttle else clamp(speed, -2, 2)), -BRAKING)

    def _stay_inside(self, dt: float) -> None:
        self.t = self.track.locate(self.position, near=self.t)
        centre = self.track.point(self.t)
        away, limit = self.position - centre, self.track.width / 2 + RUN_OFF - WIDEST / 2
        self.offset = away.length
        if self.offset > limit:
            self.position = centre + pe.math.limit_length(away, limit)
            if self.velocity.dot(away) > 0:
                self.velocity = pe.math.slide(self.velocity, away) * 0.97
                along = self.track.direction(self.t)
                heading = pe.math.angle_to((0, 0, 0), along if self.forward.dot(along) >= 0 else -along)
                self.yaw = pe.math.smooth_follow_angle(self.yaw, heading, 6, dt)
