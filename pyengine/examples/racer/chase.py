"""A camera that trails a car."""

import pyengine as pe

from .car import TOP_SPEED, Car

BEHIND, ABOVE, PITCH = 6.4, 2.7, -10.0


class Chase:
    def __init__(self, camera: pe.Camera, car: Car) -> None:
        self._camera, self._car = camera, car
        camera.yaw, camera.pitch = car.yaw, PITCH
        self.update(0)

    def update(self, dt: float) -> None:
        """It swings round late, which shows the car's side in a bend, and widens its view with speed."""
        camera, car = self._camera, self._car
        camera.yaw = pe.math.smooth_follow_angle(camera.yaw, car.yaw, 6, dt)
        camera.position = car.position + pe.Quat.from_angles(camera.yaw) * (0, ABOVE, BEHIND)
        camera.fov = pe.math.smooth_follow(camera.fov, 56 + 12 * max(car.speed, 0) / TOP_SPEED, 3, dt)
