"""What racing games share."""
