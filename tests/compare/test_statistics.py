import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.compare.statistics import agreement, pass_k, rate, sign_test, wilson


def test_agreement_with_labels():
    agreed = agreement(caught=21, missed=5, false_alarms=1, right_passes=173)
    assert str(agreed.recall) == "21/26 80.8% (62.1–91.5%)"
    assert [round(r.value, 3) for r in (agreed.agreement, agreed.precision, agreed.always_fine)] == [0.97, 0.955, 0.87]
    assert agreed.kappa == pytest.approx(0.858, abs=0.001)


def test_no_observations_are_not_a_rate_of_zero():
    assert (rate(0, 0).value, agreement(caught=0, missed=0, false_alarms=0, right_passes=3).kappa) == (None, None)


@given(st.integers(0, 10**6), st.integers(0, 10**6))
def test_the_interval_holds_the_rate_and_is_symmetric(hits, misses):
    total = hits + misses
    low, high = wilson(hits, total)
    assert 0 <= low <= hits / (total or 1) <= high <= 1
    assert low == pytest.approx(1 - wilson(misses, total)[1], abs=1e-9)


@pytest.mark.parametrize(("worse", "better", "p"), [(0, 0, 1), (6, 0, 2 / 64), (1, 9, 22 / 1024), (5000, 5000, 1)])
def test_the_sign_test_is_exact(worse, better, p):
    assert sign_test(worse, better) == pytest.approx(p)


def test_pass_k():
    assert [pass_k([4, 2], 4, k) for k in (1, 2, 4)] == pytest.approx([3 / 4, 7 / 12, 1 / 2])
