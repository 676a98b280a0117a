"""The machine that a game is made for: its profile, its memory ledger, and what its back ends must do."""
