import pytest

from replay.learned import FORESTS, Forest, Linear
from training.corpus import read_corpus
from training.courses import COURSES


def test_a_linear_model_adds_the_weights_of_the_features_that_it_knows():
    model = Linear(("no", "yes"), (0, 0), ["a", "b"], [0, 60, 0, 50])
    assert model.classify(["a", "b", "unknown"])["yes"] == pytest.approx(0.75, abs=0.001)


def test_a_forest_goes_left_at_the_threshold_and_adds_its_trees():
    forest = Forest([["size", 2, -1.0, 1.0], 1.0])
    assert forest.chance({"size": 2}) == 0.5
    assert forest.chance({"size": 3}) == pytest.approx(0.881, abs=0.001)


@pytest.mark.parametrize(("folder", "name"), [(folder, name) for folder in COURSES for name in COURSES[folder].forests])
def test_the_frozen_forests_still_fit_what_the_code_measures(folder, name):
    course = COURSES[folder]
    rows = [row for case in read_corpus(course.files)[::25] for row in course.forests[name](case)]
    right = sum((FORESTS[name].chance(signs) > 0.5) == label for signs, label in rows)
    faults = sum(label for _, label in rows)
    assert len(rows) - right < faults / 3, "run `python -m training`"
