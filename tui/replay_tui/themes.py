"""The two themes that `T` switches between."""

from textual.theme import Theme

DARK = Theme(
    "replay-dark",
    primary="#5b9cf5",
    accent="#b48cf2",
    success="#4cc38a",
    warning="#e5b14c",
    error="#ff5f6d",
    foreground="#dde2ec",
    background="#14171f",
    surface="#1b1f2a",
    panel="#252b3a",
)
LIGHT = Theme(
    "replay-light",
    primary="#2f6fde",
    accent="#8a4fe0",
    success="#1a9455",
    warning="#c98400",
    error="#e5283c",
    foreground="#171b24",
    background="#fcfcfd",
    surface="#f3f4f8",
    panel="#e3e7ef",
    dark=False,
)
