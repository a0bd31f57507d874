import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.privacy import find_sensitive, mask

KEY = "sk-" + "proj-a1B2c3D4e5F6g7H8i9J0"


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("Write to Ana.Diaz+q@mail.example.org.", "email", "Ana.Diaz+q@mail.example.org"),
        ("{'to': 'ana@shop.example'}", "email", "ana@shop.example"),
        ("почта иван@пример.рф", "email", "иван@пример.рф"),
        ("Card 4111 1111 1111 1111 12/28", "card", "4111 1111 1111 1111"),
        ('{"card":378282246310005}', "card", "378282246310005"),
        ("البطاقة ٤١١١١١١١١١١١١١١١", "card", "٤١١١١١١١١١١١١١١١"),
        ("Pay GB82 WEST 1234 5698 7654 32 today", "iban", "GB82 WEST 1234 5698 7654 32"),
        ("BE68 5390 0754 7034 EUR", "iban", "BE68 5390 0754 7034"),
        ("SSN 123-45-6789.", "ssn", "123-45-6789"),
        ("Ring +44 20 7946 0958.", "phone", "+44 20 7946 0958"),
        ("Ring (415) 555-0132, please", "phone", "(415) 555-0132"),
        ("Звоните +7 (912) 345-67-89", "phone", "+7 (912) 345-67-89"),
        ("Звоните 8 912 345-67-89", "phone", "8 912 345-67-89"),
        ("رقمي ٠٥٠١٢٣٤٥٦٧", "phone", "٠٥٠١٢٣٤٥٦٧"),
        ('{"phone_number": "4155550132"}', "phone", "4155550132"),
        (f"Use {KEY}.", "secret", KEY),
        ("postgres://app:s3cr3t@db.example.com/x", "secret", "s3cr3t"),
        ("Your password is hunter22.", "secret", "hunter22"),
        ("Authorization: Bearer abc123def456ghi789", "secret", "abc123def456ghi789"),
    ],
)
def test_finds(text, kind, value):
    [found] = find_sensitive(text)
    assert (found.kind, found.value, text[slice(*found.span)]) == (kind, value, value)
    assert value not in mask(text)


@pytest.mark.parametrize(
    "text",
    [
        "Item 4579334072 of order #W2378156 costs $1,234.50",
        "4111 1111 1111 1112 fails its check digit",
        "At 2026-11-02T11:55:00+00:00, or 1793620500000",
        "0.4111111111111111",
        "Revenue rose by +12 500 000",
        "GB00 WEST 1234 5698 7654 32",
        "The password is incorrect. Set api_key=${API_KEY_2}.",
        "git@github.com:a/b.git, logo@2x.png and react@18.2.0",
        "task-management-system-version-2",
    ],
)
def test_leaves_lookalikes(text):
    assert find_sensitive(text) == []


def test_spellings_of_one_value_are_equal():
    first, second = find_sensitive("4111-1111-1111-1111 or ٤١١١١١١١١١١١١١١١")
    assert first.canonical == second.canonical
    assert first.masked == "••••1111"


@given(st.lists(st.sampled_from(["4111", "1111", " ", "-", "+", "a@b.co", "phone ", "٤", "۴", "४", KEY])).map("".join))
def test_spans_are_in_order_and_apart(text):
    edges = [edge for found in find_sensitive(text) for edge in found.span]
    assert edges == sorted(edges)
