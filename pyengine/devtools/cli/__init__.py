"""The `pyengine` command: a module for each subcommand, and what they share."""
