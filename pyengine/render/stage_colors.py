"""The colours that the overlay, the terminal and the page share."""

STAGE_COLORS = {
    "input": "#b8c0cc",
    "scripts": "#ffc53d",
    "physics": "#ff7a66",
    "particles": "#e08aff",
    "cull": "#4fdc9c",
    "draw": "#5cb0ff",
}
DEVICE_STAGE_COLORS = {
    "python": "#ffc53d",
    "physics": "#ff7a66",
    "particles": "#e08aff",
    "frame": "#b8c0cc",
    "objects": "#4fdc9c",
    "draws": "#3cc8d8",
    "vertices": "#5cb0ff",
    "pixels": "#8c86ff",
}
KIND_COLORS = {
    "texture": "#5cb0ff",
    "mesh": "#4fdc9c",
    "sound": "#e08aff",
    "data": "#ff9f66",
    "python": "#ffc53d",
    "system": "#6b7488",
}
