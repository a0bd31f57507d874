"""Check what a tool-using assistant said against what it did. The public names are in `replay.api`."""
