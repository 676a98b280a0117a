"""What to cut, and what that would save."""
