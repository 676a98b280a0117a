"""Files and arrays as plain, immutable data. Nothing here knows a game or a platform."""
