"""Bodies, and what happens when they meet.

pybullet and pyb2d3 both need NumPy, so the modules that only an engine loads may use it too.
"""
