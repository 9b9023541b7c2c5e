"""Where numbers fall on a chart: axes with round ticks, and paths. Places are percentages of the plot."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..rendering.numbers import scale_of, scaled

# Spans beyond these overflow or vanish in the arithmetic below.
_LARGEST, _SMALLEST = 1e300, 1e-300
_SUFFIXES = ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"))
_RATIO_LADDERS = (
    (1.01, 1.02),
    (1.02, 1.05),
    (1.05, 1.1),
    (1.1, 1.25),
    (1.2, 1.5),
    (1.5, 2),
    (2, 4),
    (3, 10),
    (5, 25),
    (10, 100),
)


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: list[tuple[float, str]]
    """Each tick's value and label."""
    unit: str = ""
    """The unit that the labels are in."""
    log: bool = False

    def at(self, value: float) -> float:
        """How far along the axis a value lies. One beyond either end stays at that end."""
        parts = [min(max(value, self.low), self.high), self.low, self.high]
        place, low, high = map(math.log, parts) if self.log else parts
        return round(100 * (place - low) / (high - low), 2)

    def down(self, value: float) -> float:
        """The same from the top, where SVG starts."""
        return round(100 - self.at(value), 2)


def drawable(value: float | None) -> bool:
    return value is not None and abs(value) < _LARGEST


def axis(values: Iterable[float | None], unit: str | None = None, *, zero: bool = False, whole: bool = False) -> Axis:
    """A linear axis that ends on round ticks. Without `zero` it spans 4% or more, so that flat data looks flat."""
    held = [float(value) for value in values if value is not None and drawable(value)] or [0.0]
    low, high = min(held), max(held)
    if zero:
        low, high = min(low, 0), max(high, 0)
    margin = max(0.04 * max(abs(low), abs(high)) - (high - low), 0) / 2
    low, high = (low - margin, high + margin) if high - low + margin > _SMALLEST else (0, 1)
    step = max(_round_step((high - low) / 5), 1 if whole else 0)
    first, last = math.floor(round(low / step, 9)), math.ceil(round(high / step, 9))
    peak = max(abs(first), abs(last)) * step
    size, prefix = scale_of(peak, unit)
    suffix = ""
    if peak / size >= 1e5:
        size, suffix = next((size * factor, letter) for factor, letter in _SUFFIXES if peak / size >= factor)
    decimals = max(0, -math.floor(round(math.log10(step / size), 9)))
    style = f",.{decimals}f" if decimals <= 6 and peak / size < 1e6 else ".3g"
    ticks = [(n * step, f"{n * step / size:{style}}{suffix}" if n else "0") for n in range(first, last + 1)]
    return Axis(first * step, last * step, ticks, f"{prefix}{unit or ''}")


def ratio_axis(ratios: Iterable[float | None]) -> Axis:
    """A logarithmic axis around 1, on which twice as fast and twice as slow are equally far out.

    It stops at 100, so that one freak does not flatten the rest.
    """
    reach = max((abs(math.log10(ratio)) for ratio in ratios if ratio and ratio > 0 and drawable(ratio)), default=0)
    inner, outer = next((ladder for ladder in _RATIO_LADDERS if math.log10(ladder[1]) >= reach), _RATIO_LADDERS[-1])
    factors = [(1 / outer, outer), (1 / inner, inner), (1, 1), (inner, inner), (outer, outer)]
    beyond = "≥" if reach > math.log10(outer) else ""
    ticks = [(value, f"{beyond if factor == outer else ''}{factor:g}×") for value, factor in factors]
    return Axis(1 / outer, outer, ticks, log=True)


def log_axis(values: Sequence[float], unit: str | None) -> Axis:
    """An axis over positive values, with ticks at powers of ten. Each label has its own unit."""
    first, last = math.floor(math.log10(min(values))), math.ceil(math.log10(max(values)))
    powers = range(first, last + 1, math.ceil((last - first + 1) / 5))
    return Axis(10.0**first, 10.0**last, [(10.0**n, scaled(10.0**n, unit, 1)) for n in powers], log=True)


def span(low: float, high: float) -> Axis:
    """An axis with exactly these ends and no ticks."""
    return Axis(low, high, []) if high > low else Axis(low - 1 - abs(low), low + 1 + abs(low), [])


def spread(count: int, most: int) -> list[int]:
    """Up to `most` evenly spaced indexes of a list, including its first and last."""
    return sorted({round(step * (count - 1) / (most - 1)) for step in range(most)}) if count else []


def is_clear(place: Sequence[float], taken: Iterable[Sequence[float]]) -> bool:
    """Whether a short label fits here, beside those already placed."""
    return all(abs(place[0] - x) > 8 or abs(place[1] - y) > 7 for x, y in taken)


def path(points: Iterable[Sequence[float]], x: Axis, y: Axis) -> str:
    return " ".join(f"{x.at(point[0]):g},{y.down(point[1]):g}" for point in points)


def line(intercept: float, slope: float, x: Axis, y: Axis) -> list[tuple[float, float]]:
    """The ends of the part of a straight line that lies inside the plot."""
    crossings = sorted((edge - intercept) / slope for edge in (y.low, y.high)) if slope else (x.low, x.high)
    return [(end, intercept + slope * end) for end in (max(x.low, crossings[0]), min(x.high, crossings[1]))]


def spark(values: Sequence[float]) -> str:
    """A line in a box of 96 by 20. It spans 10% or more, so that noise does not look like news."""
    low, high = min(values) / 2, max(values) / 2
    height = max(high - low, 0.1 * abs(high), _SMALLEST)
    middle, step = low / 2 + high / 2, 96 / max(len(values) - 1, 1)
    return " ".join([f"{n * step:.0f},{10 - (value / 2 - middle) / height * 18:.0f}" for n, value in enumerate(values)])


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))
