"""Builds the engine's wheels, audits them, and runs them under emulators: `make cross-test`."""
