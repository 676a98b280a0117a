"""The code that makes the racer's art and sound."""
