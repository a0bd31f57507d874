"""Units of measure. The packs give their words; here are their sizes."""

_DIMENSIONS: list[dict[str, float]] = [
    {"mm": 0.001, "cm": 0.01, "m": 1, "km": 1000, "inch": 0.0254, "foot": 0.3048, "mile": 1609.34},
    {"mcg": 1e-6, "mg": 0.001, "g": 1, "kg": 1000, "tonne": 1e6, "oz": 28.35, "lb": 453.59},
    {"ml": 0.001, "l": 1, "gallon": 3.785, "oz": 0.02957, "quart": 0.946},
    {"second": 1 / 60, "minute": 1, "hour": 60, "day": 1440, "week": 10080},
    {"day": 1, "week": 7, "month": 30.4, "year": 365},
    {"mb": 0.001, "gb": 1, "tb": 1000},
    {"mb": 1 / 1024, "gb": 1, "tb": 1024},
    {"mbps": 1, "gbps": 1000},
    {"w": 1, "kw": 1000, "hp": 740},
    {"sqm": 1, "sqft": 0.0929},
    {"kmh": 1, "mph": 1.609},
    {"mah": 1, "ah": 1000},
]
DURATIONS = frozenset({"second", "minute", "hour", "day", "week", "month", "year"})


def conversions(value: float, unit: str) -> list[tuple[float, str]]:
    """The same quantity in each other unit of its dimension."""
    if unit == "degree":
        return [(value * 1.8 + 32, unit), ((value - 32) / 1.8, unit)]
    return [
        (value * sizes[unit] / size, other)
        for sizes in _DIMENSIONS
        if unit in sizes
        for other, size in sizes.items()
        if other != unit
    ]
