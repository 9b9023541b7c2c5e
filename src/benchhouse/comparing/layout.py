"""A comparison for people: on a terminal, and as a pull request comment."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from duckdb import DuckDBPyConnection

from ..rendering import tables
from ..rendering.escape import for_markdown, for_terminal
from ..rendering.names import place, settings
from ..rendering.numbers import change, counted, digits, p_value, scaled, short_commit, times
from ..rendering.tables import Record
from .comparison import Outcome
from .pairing import listed
from .sides import Side

# GitHub refuses a comment above 65,536 characters. The rest is left for what a workflow adds.
COMMENT_BYTES = 60_000
_MOST_ROWS = 1000
_NAME_LENGTH = 300
# With --by, rows come one comparison after another.
_WORST_FIRST = "FROM compared ORDER BY verdict_order_v1(verdict), rowid"
_COLOURS = {"failed": "1;31", "regressed": "31", "removed": "33", "changed": "36", "improved": "32"}
_HEADERS = ("Benchmark", "Metric", "Base", "New", "Change", "Speedup", "n", "Judged by", "Verdict")
_RIGHT = (False, False, True, True, True, True, True, False, False)
_GEOMEAN_HEADERS = ("Geomean", "Base", "New", "Change", "Speedup", "Matched", "Unmatched")


def as_text(con: DuckDBPyConnection, outcome: Outcome, colour: bool) -> str:
    """Worst first, and the verdict last, where the cursor stops."""
    rows = _records(con, f"{_WORST_FIRST} LIMIT {_MOST_ROWS}")
    common = _common_params(con)
    header, rule, *lines = tables.lay_out(_HEADERS, [_cells(row, common) for row in rows], _RIGHT).split("\n")
    if colour:
        lines = [_painted(line, _COLOURS.get(row["verdict"])) for line, row in zip(lines, rows, strict=True)]
    if left_out := sum(outcome.verdicts.values()) - len(rows):
        lines.append(f"... and {left_out:,} more: --format csv lists them all")
    parts = [
        "\n".join(map(for_terminal, _sides(outcome, common))),
        "\n".join([header, rule, *lines]),
        _geomeans(con, markdown=False),
        "\n".join(map(for_terminal, _footnotes(con, outcome))),
        _painted(headline(outcome), _mark(outcome)[1] if colour else None),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_markdown(con: DuckDBPyConnection, outcome: Outcome) -> str:
    """The verdict first, unchanged rows folded, and as many rows as a comment has room for."""
    common = _common_params(con)
    facts = [*_sides(outcome, common), *_footnotes(con, outcome)]
    top = f"### {_mark(outcome)[0]} {headline(outcome)}"
    bottom = "\n".join(f"- {for_markdown(_short(fact))}" for fact in facts)
    geomeans = _geomeans(con, markdown=True)
    rows = _records(con, f"{_WORST_FIRST} LIMIT {_MOST_ROWS}")
    room = COMMENT_BYTES - len(f"{top}{bottom}{geomeans}".encode()) - 1000
    lines = []
    for row in rows:
        line = _markdown_row(_cells(row, common, _short))
        room -= len(line.encode()) + 1
        if room < 0:
            break
        lines.append((row["verdict"] == "unchanged", line))
    head = [_markdown_row(_HEADERS), _markdown_row(["--:" if right else ":--" for right in _RIGHT])]
    shown = {folded: "\n".join(head + [line for _, line in part]) for folded, part in groupby(lines, lambda it: it[0])}
    parts = [top, shown.get(False), geomeans, bottom]
    if True in shown:
        summary = f"{outcome.verdicts['unchanged']:,} unchanged"
        parts.append(f"<details><summary>{summary}</summary>\n\n{shown[True]}\n\n</details>")
    if left_out := sum(outcome.verdicts.values()) - len(lines):
        parts.append(f"{counted(left_out, 'more row')} did not fit here. `--format csv` lists them all.")
    return "\n\n".join(filter(None, parts)) + "\n"


def headline(outcome: Outcome) -> str:
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in outcome.verdicts.items())
    if outcome.unread:
        return f"Some results could not be read: {counts}"
    if outcome.passed:
        return f"No {'new ' if 'regressed' in outcome.verdicts else ''}regressions: {counts}"
    if not outcome.failing:
        return f"Neither direction is known to be better: {counts}"
    if "regressed" in outcome.verdicts:
        return f"Performance regressed: {counts}"
    return f"Benchmarks {'failed' if 'failed' in outcome.verdicts else 'vanished'}: {counts}"


def context(outcome: Outcome) -> Iterator[str]:
    """What the rows alone do not say."""
    yield from _sides(outcome, {})
    yield from _warnings(outcome)
    yield headline(outcome)


def _mark(outcome: Outcome) -> tuple[str, str]:
    """The headline's sign and colour."""
    if outcome.passed:
        return "✅", "1;32"
    return ("❌", "1;31") if outcome.failing or outcome.unread else ("⚠️", "1;33")


def _records(con: DuckDBPyConnection, query: str) -> list[Record]:
    records = tables.as_records(*tables.fetch(con.execute(query)))
    is_one_comparison = len({each.get("comparison") for each in records}) == 1
    return [each | {"comparison": None} for each in records] if is_one_comparison else records


def _common_params(con: DuckDBPyConnection) -> dict[str, str]:
    """The params that every row has, which are said once."""
    documents = con.execute("SELECT DISTINCT params FROM compared WHERE params IS NOT NULL").fetchall()
    each = [set(_params(document).items()) for (document,) in documents]
    return dict(sorted(set.intersection(*each))) if each else {}


@lru_cache(maxsize=4096)
def _params(document: str | None) -> dict[str, str]:
    return dict(json.loads(document or "{}"))


def _sides(outcome: Outcome, common: dict[str, str]) -> Iterator[str]:
    yield f"Base: {_described(outcome.base)}"
    yield f"New:  {_described(outcome.new)}"
    if common:
        yield "All:  " + settings(common)


def _described(side: Side) -> str:
    kinds = {"value": "", "latest": "", "commit": "", "path": "loaded path", "id": "run"}
    facts = [kinds.get(side.kind, side.kind)]
    names = list(dict.fromkeys(run.run for run in side.runs))
    if len(side.runs) > 1:
        facts.append(counted(len(side.runs), "run"))
    elif side.kind not in ("file", "value") and names != [side.given]:
        facts += names
    if commits := list(dict.fromkeys(short_commit(run.commit_sha) for run in side.runs if run.commit_sha)):
        facts.append(f"commit {commits[0]}" if len(commits) == 1 else counted(len(commits), "commit"))
    if side.kind not in ("file", "folder", "value"):
        days = sorted({f"{run.started_at:%Y-%m-%d}" for run in side.runs})
        facts.append(" to ".join(dict.fromkeys(days[:1] + days[-1:])))
    return f"{side.given} ({', '.join(filter(None, facts))})".removesuffix(" ()")


def _warnings(outcome: Outcome) -> Iterator[str]:
    yield from outcome.notes
    if outcome.matched and not outcome.directed:
        yield 'No series can regress until bench.toml gives it a direction: [[metrics]] better = "lower" or "higher".'
    for each in outcome.unread[:5]:
        yield f"Not read: {place(each.path, each.line)}: {each.message}"
    if len(outcome.unread) > 5:
        yield f"Not read: {counted(len(outcome.unread) - 5, 'more line')} or files"


def _footnotes(con: DuckDBPyConnection, outcome: Outcome) -> Iterator[str]:
    [(thresholds, bases, has_intervals)] = con.execute(
        """SELECT list(DISTINCT threshold_pct), list(DISTINCT judged_by), count(base_low) + count(new_low) > 0
           FROM compared WHERE judged_by IS NOT NULL"""
    ).fetchall()
    if thresholds:
        reach = f"A change counts from {listed([f'{each:g}%' for each in sorted(thresholds)])}"
        reach += ", by series" if len(thresholds) > 1 else ""
        yield reach + (", with p < 0.05." if "test" in bases else ".")
        if has_intervals:
            yield "Values are medians, ± the wider half of a 95% interval."
        if "noise" in bases:
            yield "Judged by noise: under 4 repeats a side, so a change must exceed 3 times the run-to-run noise."
        if "threshold" in bases:
            yield "Judged by threshold: under 4 repeats a side and no history, so a change may be noise."
    failures = "SELECT DISTINCT benchmark, failure FROM compared WHERE verdict = 'failed' ORDER BY ALL LIMIT 10"
    yield from (f"Failed: {benchmark}: {failure}" for benchmark, failure in con.execute(failures).fetchall())
    yield from _warnings(outcome)


def _cells(row: Record, common: dict[str, str], shorten: Callable[[str], str] = str) -> list[str]:
    own = (f"{key}={value}" for key, value in _params(row["params"]).items() if key not in common)
    basis = p_value(row["p_value"]) or row["judged_by"] or ""
    if basis == "noise":
        basis = f"noise {digits(row['noise_pct'], 2)}%"
    return [
        shorten(" ".join([row["benchmark"], *own]) + _against(row)),
        shorten(row["metric"] or ""),
        _value(row["base"], row["unit"], row["base_spread_pct"]),
        _value(row["new"], row["unit"], row["new_spread_pct"]),
        "from 0" if row["judged_by"] and row["change_pct"] is None else change(row["change_pct"]),
        times(row["speedup"]),
        f"{row['n_base']}+{row['n_new']}",
        basis,
        row["verdict"],
    ]


def _geomeans(con: DuckDBPyConnection, markdown: bool) -> str:
    rows = _records(con, "FROM geomeans WHERE matched + unmatched > 1" + (" LIMIT 20" if markdown else ""))
    cells = [
        [
            _short(row["metric"] + _against(row)),
            *(scaled(row[side], row["unit"]) for side in ("base", "new")),
            change(row["change_pct"]),
            times(row["speedup"]),
            *(f"{row[count]:,}" for count in ("matched", "unmatched")),
        ]
        for row in rows
    ]
    right = [False] + [True] * 6
    return tables.lay_out(_GEOMEAN_HEADERS, cells, right, markdown=markdown) if cells else ""


def _against(row: Record) -> str:
    return f" [{row['comparison']}]" if row["comparison"] else ""


def _value(value: float | None, unit: str | None, spread_pct: float | None) -> str:
    return scaled(value, unit) + ("" if spread_pct is None else f" ±{spread_pct:.0f}%")


def _short(text: str) -> str:
    return text if len(text) <= _NAME_LENGTH else text[: _NAME_LENGTH - 1] + "…"


def _markdown_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(for_markdown, cells))} |"


def _painted(text: str, colour: str | None) -> str:
    return f"\x1b[{colour}m{text}\x1b[0m" if colour else text
