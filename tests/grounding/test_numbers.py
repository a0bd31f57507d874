import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replay.language.numbers import format_number, numbers_in


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("$1,234.50.", [(1234.5,)]),
        ("1.234,50 €", [(1234.5,)]),
        ("1\u00a0234,5 ₽", [(1234.5,)]),
        ("CHF 1'234.50", [(1234.5,)]),
        ("₹1,23,456", [(123456,)]),
        ("بـ١٬٢٣٤٫٥٠ ريال", [(1234.5,)]),
        ("1,250 or 1.250", [(1250, 1.25), (1250, 1.25)]),
        ("0.125 and 12,5", [(0.125,), (12.5,)]),
        ("1.234.567", [(1234567,)]),
        ("12 тыс. руб, 1,5 млн, ٣ آلاف, 40 mil, $1.2M", [(12000,), (1.5e6,), (3000,), (40000,), (1.2e6, 1.2)]),
        ("5 kg, 7 miles", [(5,), (7,)]),
        ("120x60 cm", [(120,), (60,)]),
        ("AED250.00", [(250,)]),
        ("an A320, user_42", []),
        ("9" * 5000, []),
    ],
)
def test_readings(text, readings):
    assert [number.readings for number in numbers_in(text)] == readings


def test_span_and_step():
    (number,) = numbers_in("about 1.2k units")
    assert (number.span, number.step) == ((6, 10), pytest.approx(100))


@settings(derandomize=True, max_examples=60)
@given(st.integers(0, 10**12), st.sampled_from([",.", ".,", " ,", "٬٫"]))
def test_any_locale_reads_back(cents, marks):
    text = format_number(cents / 100).translate(str.maketrans(",.", marks))
    assert [number.value for number in numbers_in(text)] == [cents / 100]
