"""Write `replay/learned/weights/`: `python -m training [FOLDER...]`, with the `training` extra installed.

The forests read the linear models' chances. So that those are as uncertain as on new logs, each file of the corpus is
measured with linear models that were fitted without it.
"""

import gc
import sys
from collections.abc import Iterable
from functools import _lru_cache_wrapper

import msgspec

from replay.learned import FORESTS, LINEAR, WEIGHTS, Forest, Linear
from training.corpus import Case, read_corpus
from training.courses import COURSES, Course
from training.examples import Example, Measured
from training.fitting import fit_forest, fit_linear

FOLDS = 4


def main(names: Iterable[str]) -> None:
    for name in names:
        train(COURSES[name], read_corpus(COURSES[name].files))
        LINEAR.clear()
        FORESTS.clear()
        _forget()


def train(course: Course, cases: list[Case]) -> None:
    files = sorted({case.file for case in cases})
    folds = [[case for case in cases if case.file in files[start::FOLDS]] for start in range(FOLDS)]
    FORESTS.update(dict.fromkeys(course.forests, Forest([-0.5])))  # overrules nothing
    examples: dict[str, list[list[Example]]] = {}
    for name, read in course.linear.items():
        examples[name] = [[example for case in fold for example in read(case)] for fold in folds]
        LINEAR[name] = fit_linear(name, _joined(examples[name]))
        _write(name, LINEAR[name])
    for name, read in course.sieves.items():
        LINEAR[name] = fit_linear(name, [example for case in cases for example in read(case)])
        _write(name, LINEAR[name])
    measured: dict[str, list[list[Measured]]] = {name: [] for name in course.forests}
    for number, fold in enumerate(folds):
        for name, parts in examples.items():
            LINEAR[name] = fit_linear(name, _joined(parts[:number] + parts[number + 1 :]))
            right = sum(_likeliest(LINEAR[name], example) == example[1] for example in parts[number])
            print(f"{name}: right on {right} of {len(parts[number])} held out")
        _forget()
        for name, rows in _measure(course, fold).items():
            measured[name].append(rows)
    for name, parts in measured.items():
        _write(name, fit_forest(name, _joined(parts)))


def _measure(course: Course, fold: list[Case]) -> dict[str, list[Measured]]:
    return {name: [row for case in fold for row in read(case)] for name, read in course.forests.items()}


def _likeliest(model: Linear, example: Example) -> str:
    chances = model.classify(example[0].elements())
    return max(chances, key=chances.__getitem__)


def _forget() -> None:
    """What was worked out with the previous models."""
    for each in gc.get_objects():
        if isinstance(each, _lru_cache_wrapper) and each.__module__.startswith(
            ("replay.ledger", "replay.language.gist")
        ):
            each.cache_clear()


def _joined(parts: Iterable[list]) -> list:
    return [each for part in parts for each in part]


def _write(name: str, model: Linear | Forest) -> None:
    (WEIGHTS / f"{name}.json").write_bytes(msgspec.json.encode(model, order="deterministic"))


if __name__ == "__main__":
    main(sys.argv[1:] or COURSES)
