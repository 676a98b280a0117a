"""TrueType, OpenType and BMFont."""
