"""Plays a game from a command line: for a built game, `pyengine run` and `pyengine demo` alike."""
