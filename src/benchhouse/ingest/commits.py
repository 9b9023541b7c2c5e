"""`bench load --git`: storing the ancestry of the commits that were measured."""

from graphlib import TopologicalSorter

from duckdb import DuckDBPyConnection

from ..history.ancestry import Graph, since, stored_graph
from ..history.git import Repository
from ..rendering.numbers import counted
from .summary import LoadProblem, LoadSummary


def record(con: DuckDBPyConnection, repository: Repository, summary: LoadSummary) -> None:
    """Store the ancestry of every run's commit that the repository has, also for runs that were loaded earlier."""
    rows = con.execute("SELECT DISTINCT commit_sha FROM stored_runs WHERE commit_sha IS NOT NULL ORDER BY 1")
    names = [name for (name,) in rows.fetchall()]
    known = dict(con.execute("FROM stored_commit_names").fetchall())
    found = repository.resolve(names)
    if warning := _unplaced(names, found.keys() | known.keys()):
        summary.problems.append(LoadProblem(repository.folder, None, "warning", "ancestry", warning, None))
    if not found:
        return
    stored, tips = stored_graph(con), set(found.values())
    graph = _in_order(repository.ancestry(tips) | stored)
    oldest = min(tips, key=lambda sha: (graph[sha].time_us, sha))
    changed = {
        sha: graph[sha] for sha in {*stored, oldest, *since(graph, oldest, tips)} if graph[sha] != stored.get(sha)
    }
    new_names = {name: sha for name, sha in found.items() if name not in known}
    if changed or new_names:
        _store(con, changed, new_names)
        summary.written = True


def _in_order(graph: Graph) -> Graph:
    """Each commit made later than its parents, whatever a rebase or a wrong clock did to its own time."""
    ordered: Graph = {}
    for sha in TopologicalSorter({sha: commit.parents for sha, commit in graph.items()}).static_order():
        if commit := graph.get(sha):
            after_parents = (ordered[parent].time_us + 1 for parent in commit.parents if parent in ordered)
            ordered[sha] = commit._replace(time_us=max([commit.time_us, *after_parents]))
    return ordered


def _unplaced(names: list[str], placed: set[str]) -> str | None:
    missing = [name for name in names if name not in placed]
    if missing:
        return f"it lacks {counted(len(missing), 'measured commit')}, such as {missing[0]}; their runs go by time"
    return None if names else "no run has a commit, so all go by time; give one with --commit, such as --commit HEAD"


def _store(con: DuckDBPyConnection, commits: Graph, names: dict[str, str]) -> None:
    import pyarrow as pa

    rows = [(sha, " ".join(each.parents), each.time_us, each.subject) for sha, each in commits.items()]
    if rows:
        con.register("new_commits", pa.table(list(zip(*rows, strict=True)), ["sha", "parents", "time_us", "subject"]))
        con.execute(
            """DELETE FROM stored_commits WHERE sha IN (SELECT sha FROM new_commits);
               INSERT INTO stored_commits SELECT sha, parents, make_timestamp(time_us), subject FROM new_commits"""
        )
    con.execute("INSERT INTO stored_commit_names SELECT unnest(?), unnest(?)", [list(names), list(names.values())])
