"""The engine's own wheel for a target: found, or compiled."""
