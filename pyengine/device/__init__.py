"""What a platform is: its profile, memory, input and clock, and what its back ends must do."""
