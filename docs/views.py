"""Prints the reference of the built-in views and macros, docs/views.md, from their files."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from benchhouse.project import Project
from benchhouse.rendering.escape import for_markdown
from benchhouse.warehouse import access, inspection, view_files
from benchhouse.warehouse.graph import Graph

_INTRODUCTION = """# Views and macros

`make views-doc` generates this page from the files in `sql/`.

A name without `_vN` points at its newest version. A released version never changes its meaning, so pin dashboards
to one. Exactly one row of a view has each value of its *grain*. `bench views show NAME` prints the SQL, and
[your own views](own-views.md) work the same way.
"""


def reference() -> str:
    return "\n".join(_lines())


def _lines() -> Iterator[str]:
    graph = Graph(view_files.built_in())
    files = sorted(graph.files.values(), key=lambda file: (_section(file), file.alias, file.version))
    sections = [(title, list(members)) for (_, title), members in groupby(files, _section)]
    yield _INTRODUCTION
    yield "| Area | Names |\n|---|---|"
    for title, members in sections:
        yield f"| {title} | {', '.join(f'[{file.name}](#{file.name})' for file in members)} |"
    yield ""
    with access.scratch(Project(Path("warehouse.duckdb"), view_files.sql_root(), {}), empty=True) as draft:
        for title, members in sections:
            yield f"## {title}\n"
            for file in members:
                yield from _entry(graph, file, inspection.columns(draft.con, file))


def _section(file: view_files.ViewFile) -> tuple[int, str]:
    if file.is_macro:
        return 2, "Macros"
    area = Path(file.path).parent.name
    return int(area != "core"), f"Views: {area}"


def _entry(graph: Graph, file: view_files.ViewFile, columns: list[inspection.Column]) -> Iterator[str]:
    yield f"### {file.name}\n\n{_prose(file.summary)}\n"
    facts = []
    if file.is_macro:
        call = f"{file.alias}({', '.join(file.parameters)})"
        facts.append(f"- Call: `{'FROM' if graph[file.name].kind == 'table macro' else 'SELECT'} {call}`")
    if file.grain:
        facts.append(f"- Grain: `{', '.join(file.grain)}`")
    if parents := graph.parents(file.name):
        facts.append(f"- Reads: {', '.join(f'[{name}](#{name})' for name in parents)}")
    yield "\n".join(facts) + "\n"
    if columns:
        yield "| Column | Meaning |\n|---|---|" if file.is_macro else "| Column | Type | Meaning |\n|---|---|---|"
        for name, kind, comment in columns:
            yield f"| `{name}` |{f' {kind} |' if kind else ''} {_prose(comment or '')} |"
        yield ""


def _prose(text: str) -> str:
    """Comments are plain text, but for their `code`."""
    parts = enumerate(text.split("`"))
    return "`".join(part.replace("|", "\\|") if index % 2 else for_markdown(part) for index, part in parts)


if __name__ == "__main__":
    print(reference(), end="")
