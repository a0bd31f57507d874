"""Golden transcripts: conversations kept in a repository, with the state changes that each turn must make."""

from pathlib import Path

DEFAULT_FOLDER = Path("goldens")
SUFFIX = ".golden.yaml"
