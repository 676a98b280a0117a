"""What a HUD shows. The classes are compiled, since scripts change them every tick."""

from pyengine.core.scene.widgets import Button, Marker, Sprite, Text, Widget

__all__ = ["Button", "Marker", "Sprite", "Text", "Widget"]
