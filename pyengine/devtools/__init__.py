"""What runs on the author's computer: the commands, the profiler and the builder."""
