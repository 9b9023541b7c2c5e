"""What the shell offers for a value. A mistake in the project gives no offer, and no message over the prompt."""

from contextlib import suppress

import typer

from ..errors import BenchError


def loaders(context: typer.Context, incomplete: str) -> list[str]:
    from ..loader import Registry
    from ..project import Project

    with suppress(BenchError):
        return [each.name for each in Registry(Project.find(context.params.get("db"))).loaders]
    return []


def reports(context: typer.Context, incomplete: str) -> list[str]:
    from ..project import Project
    from ..reporting.report import report_folders

    with suppress(BenchError):
        return list(report_folders(Project.find(context.params.get("db"))))
    return []
