"""The back ends, installed as `pyengine.platforms`. `pyengine.device.backends` loads them by name."""
