"""Numbers for people: enough digits that nothing real prints as zero, in a unit that suits their size."""

import math
import re

_DECIMAL = ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, ""))
_SCALES = {
    "s": ((1.0, ""), (1e-3, "m"), (1e-6, "µ"), (1e-9, "n"), (1e-12, "p")),
    "J": ((1e3, "k"), (1.0, ""), (1e-3, "m"), (1e-6, "µ"), (1e-9, "n")),
    "B": _DECIMAL,
}


def digits(value: float | None, significant: int = 4, decimals: int = 0) -> str:
    """A number with at least this many significant digits and decimals; nothing for a missing one."""
    if value is None:
        return ""
    if not math.isfinite(value) or (value and not 1e-9 <= abs(value) < 1e15):
        return f"{value:.{significant}g}"
    needed = significant - 1 - math.floor(math.log10(abs(value))) if value else 0
    return f"{float(value) + 0.0:,.{max(needed, decimals)}f}"


def scale_of(value: float, unit: str | None) -> tuple[float, str]:
    """The multiple of a base unit that suits a value, and its prefix."""
    scales = _SCALES.get((unit or "").partition("/")[0], ((1.0, ""),))
    return next((scale for scale in scales if abs(value) >= scale[0]), scales[-1] if value else (1.0, ""))


def scaled(value: float | None, unit: str | None, significant: int = 4) -> str:
    """A value in a base unit, such as `1.250 ms` or `3.200 GB/s`."""
    if value is None:
        return ""
    size, prefix = scale_of(float(f"{value:.{significant}g}"), unit)
    is_count = size == 1 and value % 1 == 0 and unit != "s"
    return f"{digits(float(value) / size, 1 if is_count else significant)} {prefix}{unit or ''}".rstrip()


def change(change_pct: float | None, decimals: int = 2) -> str:
    """A compared change with its sign, such as `+130.00%`."""
    return "" if change_pct is None else f"{change_pct:+,.{decimals}f}%" if change_pct else f"{0:.{decimals}f}%"


def times(ratio: float | None) -> str:
    """A ratio, such as `2.30x` or `0.0010x`."""
    return "" if ratio is None else f"{digits(ratio, 2, 2)}x"


def p_value(p: float | None) -> str:
    return "" if p is None else "p<0.001" if p < 0.001 else f"p={p:.3f}"


def short_commit(commit: str | None) -> str:
    """The start of a full hash. A tag or a short hash stays whole."""
    return commit[:10] if commit and re.fullmatch(r"[0-9a-fA-F]{32,}", commit) else commit or ""


def counted(number: int, noun: str) -> str:
    """`1 run`, `2 runs`."""
    return f"{number:,} {noun}{'' if number == 1 or noun.endswith('s') else 's'}"
