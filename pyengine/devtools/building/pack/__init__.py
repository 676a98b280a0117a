"""Makes the pack of assets that a built game reads."""
