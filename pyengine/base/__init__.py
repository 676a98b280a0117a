"""What every other package stands on: checks, files, clean-up."""
