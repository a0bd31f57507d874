"""Small frozen classifiers. `training/` holds their text and the script that writes `weights/`."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from replay.learned.forest import Forest, Signs
from replay.learned.linear import Linear

__all__ = ["FORESTS", "LINEAR", "WEIGHTS", "Forest", "Linear", "Signs"]

WEIGHTS = Path(__file__).with_name("weights")

Model = TypeVar("Model", Forest, Linear)


class _Shelf(dict[str, Model]):
    """Models by name, each read when first asked for."""

    def __init__(self, kind: type[Model]) -> None:
        self._decode: Callable[[bytes], Model] = msgspec.json.Decoder(kind).decode

    def __missing__(self, name: str) -> Model:
        model = self[name] = self._decode((WEIGHTS / f"{name}.json").read_bytes())
        return model


LINEAR = _Shelf(Linear)
FORESTS = _Shelf(Forest)
