"""Work through findings: group and filter them, read each in its conversation, and judge it."""
