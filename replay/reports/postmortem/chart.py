"""The geometry of the chart of a rate over time."""

from math import ceil

from msgspec import Struct

from replay.compare.statistics import Rate
from replay.postmortem.trend import Trend

WIDTH, HEIGHT, LEFT, TOP, BASE = 880, 250, 52, 22, 218
_MOST_DATES = 7
_WIDEST_BAR = 56
_TEXT_BAR = 20  # characters for 100%


class Bar(Struct, frozen=True):
    series: int
    x: float
    width: float
    height: float
    label: str
    title: str


class Chart(Struct, frozen=True):
    bars: list[Bar]
    levels: list[tuple[float, str]]  # y, and the rate there
    dates: list[tuple[float, str]]  # x, and the period there


def layout(trend: Trend) -> Chart:
    highest = max(rate.value or 0 for rates in trend.series.values() for rate in rates)
    ceiling = next(step for step in (0.0004, 0.002, 0.004, 0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1) if step >= highest)
    slot = (WIDTH - LEFT) / len(trend.periods)
    bars = []
    for position, period in enumerate(trend.periods):
        present = [
            (n, name, rates[position]) for n, (name, rates) in enumerate(trend.series.items()) if rates[position].total
        ]
        width = min(_WIDEST_BAR, 0.84 * slot / max(1, len(present)))
        left = LEFT + slot * (position + 0.5) - width * len(present) / 2
        for place, (series, name, rate) in enumerate(present):
            height = max(2, (BASE - TOP) * (rate.value or 0) / ceiling)  # a stub tells "none affected" from "none ran"
            label = f"{rate.count}/{rate.total}"
            label = label if width >= 7 * len(label) else ""
            bars.append(
                Bar(
                    series,
                    round(left + place * width, 1),
                    round(width - 2, 1),
                    round(height, 1),
                    label,
                    f"{period}, {name}: {rate}",
                )
            )
    levels = [(BASE - (BASE - TOP) * quarter / 4, f"{100 * ceiling * quarter / 4:.3g}%") for quarter in range(5)]
    every = ceil(len(trend.periods) / _MOST_DATES)
    dates = [(round(LEFT + slot * (position + 0.5), 1), period) for position, period in enumerate(trend.periods)]
    return Chart(bars, levels, dates[every // 2 :: every])


def text_bar(rate: Rate) -> str:
    return "█" * ceil(_TEXT_BAR * (rate.value or 0))
