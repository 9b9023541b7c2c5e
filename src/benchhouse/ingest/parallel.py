"""Reads groups of files side by side while the calling thread stores their batches.

Threads are enough for large files, whose work is in hashing and Arrow kernels. Thousands of small files are
mostly Python, so those groups are passed on to worker processes.
"""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
from queue import SimpleQueue
from threading import Event, Semaphore

from ..errors import BenchError
from ..loader import Registry
from ..project import Project
from .batch import BATCH_SAMPLES, Tables, merged
from .given import Given
from .plan import Task
from .reader import Reader

Progress = Callable[[Sequence[Task]], Iterable[Task]]

_GROUP_BYTES = 8 << 20
_GROUP_FILES = 1000
_SMALL_FILES = 50  # In one group. With fewer the files are large, and their rows are better streamed.
_FILES_FOR_PROCESSES = 3000  # Starting them takes about as long as reading a thousand files.
_MOST_WORKERS = 4  # Each holds a batch in memory, and one thread stores them all.
_IDLE_S = 5  # How long worker processes outlive a load that was killed.


def read_all(
    reader: Reader, project: Project, tasks: Sequence[Task], sink: Callable[[Tables], None], progress: Progress
) -> None:
    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    arrivals: SimpleQueue[Tables | Future[int]] = SimpleQueue()
    room, stopped = Semaphore(workers), Event()

    def hand_over(tables: Tables) -> None:
        room.acquire()
        if stopped.is_set():
            room.release()
            raise CancelledError
        arrivals.put(tables)

    def read(group: list[Task]) -> int:
        if processes and len(group) >= _SMALL_FILES and all(task.inside is None for task in group):
            for tables in _in_process(processes, project, reader, group):
                hand_over(tables)
        else:
            reader.read(group, hand_over)
        return len(group)

    with ExitStack() as stack:
        processes = _processes(workers, stack) if len(tasks) >= _FILES_FOR_PROCESSES and workers > 1 else None
        threads = ThreadPoolExecutor(workers)
        stack.callback(threads.shutdown, cancel_futures=True)
        stack.callback(room.release)
        stack.callback(stopped.set)
        for group in _groups(tasks):
            threads.submit(read, group).add_done_callback(arrivals.put)
        shown = iter(progress(tasks))
        is_reading = next(shown, None) is not None
        held: list[Tables] = []
        while is_reading:
            arrival = arrivals.get()
            if isinstance(arrival, Future):
                is_reading = len(list(islice(shown, arrival.result()))) == arrival.result()
            else:
                held.append(arrival)
                room.release()
            if held and (not is_reading or sum(len(each["samples"]) for each in held) >= BATCH_SAMPLES):
                sink(merged(held))
                held.clear()


def read_group(project: Project, given: Given, force: bool, tasks: list[Task]) -> list[Tables]:
    """The batches of some small files. The arguments and the result can be sent between processes."""
    batches: list[Tables] = []
    Reader(Registry(project), given, project.zone, force).read(tasks, batches.append)
    return batches


def _groups(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    group: list[Task] = []
    size = 0
    for task in tasks:
        if group and (size + task.entry.size > _GROUP_BYTES or len(group) == _GROUP_FILES):
            yield group
            group, size = [], 0
        group.append(task)
        size += task.entry.size
    if group:
        yield group


def _processes(workers: int, stack: ExitStack) -> Executor:
    # Unlike the standard library's, these need no __main__ guard in the caller and inherit none of its locks.
    from loky import ProcessPoolExecutor

    pool: Executor = ProcessPoolExecutor(
        workers, timeout=_IDLE_S, initializer=gc.set_threshold, initargs=gc.get_threshold()
    )
    return stack.enter_context(pool)


def _in_process(processes: Executor, project: Project, reader: Reader, group: list[Task]) -> list[Tables]:
    try:
        return processes.submit(read_group, project, reader.given, reader.force, group).result()
    except BrokenExecutor:
        raise BenchError("A process that was reading files was killed. The warehouse was not modified.") from None
