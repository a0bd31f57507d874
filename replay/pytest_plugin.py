"""A pytest plugin in which each golden is a test."""
