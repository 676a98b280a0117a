"""Fits the cost model to the machine that it runs on."""
