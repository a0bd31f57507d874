"""Test data: generating cases with a known contradiction, and linting scenarios for unintended ones."""

CASES = "cases.jsonl"
LABELS_SUFFIX = ".labels.jsonl"
DEFAULT_TURNS = 6  # the longest history that is drawn before a fault
