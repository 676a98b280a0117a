"""What in a project may ship."""
