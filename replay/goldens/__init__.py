"""Golden transcripts: conversations kept in a repository, with the state changes that each turn must make."""

from pathlib import Path

DEFAULT_FOLDER = Path("goldens")
SUFFIX = ".golden.yaml"


def is_golden(path: Path) -> bool:
    return path.name.lower().endswith((SUFFIX, ".golden.yml"))
