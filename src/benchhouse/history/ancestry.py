"""The commit graph in the warehouse: reading it, and walking it."""

import heapq
from collections.abc import Iterable

from duckdb import DuckDBPyConnection

from .git import Commit

Graph = dict[str, Commit]


def stored_graph(con: DuckDBPyConnection) -> Graph:
    rows = con.execute("SELECT sha, parents, epoch_us(ordered_at), subject FROM stored_commits").fetchall()
    return {sha: Commit(tuple(parents.split()), time_us, subject) for sha, parents, time_us, subject in rows}


def since(graph: Graph, base: str, tips: Iterable[str]) -> list[str]:
    """The commits that the tips reach and the base does not, oldest first: git's `base..tip`."""
    wanted = {sha: sha != base for sha in (*tips, base) if sha in graph}
    queue = sorted((-graph[sha].time_us, sha) for sha in wanted)
    found = []
    # Children are later than their parents, so a commit is settled by the time that it leaves the queue.
    while any(wanted[sha] for _, sha in queue):
        _, sha = heapq.heappop(queue)
        if wanted[sha]:
            found.append(sha)
        for parent in filter(graph.__contains__, graph[sha].parents):
            if parent not in wanted:
                heapq.heappush(queue, (-graph[parent].time_us, parent))
            wanted[parent] = wanted.get(parent, True) and wanted[sha]
    return found[::-1]
