"""`replay demo`: sample logs, a scripted agent and a tour of both."""

from pathlib import Path

_PACKAGED = Path(__file__).with_name("logs_sample")
# A wheel carries the sample logs inside the package; a checkout has them at its root.
SAMPLE_LOGS = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "logs_sample"
