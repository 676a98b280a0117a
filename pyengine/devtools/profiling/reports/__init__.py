"""Says how a run went: as JSON, on a terminal, on a page and in a trace."""
