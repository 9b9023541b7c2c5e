"""A DuckDB warehouse for benchmark results."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .comparing.baselines import baselines as baselines
    from .comparing.baselines import pin_baseline as pin_baseline
    from .comparing.baselines import remove_baseline as remove_baseline
    from .comparing.comparison import Comparison as Comparison
    from .comparing.comparison import compare as compare
    from .errors import BenchError as BenchError
    from .exporting.writing import export as export
    from .health import status as status
    from .history.changes import changes as changes
    from .history.decisions import acknowledge as acknowledge
    from .history.decisions import mute as mute
    from .ingest.loading import load as load
    from .ingest.summary import LoadSummary as LoadSummary
    from .querying import query as query
    from .removal import remove as remove
    from .reporting.report import render as render
    from .reporting.schedule import refresh as refresh
    from .reporting.site import render_site as render_site
    from .spark.loading import spark_load as spark_load
    from .spark.views import spark_views as spark_views
    from .tracing import explain as explain

# Imported on first use, so that `bench --help` does not pay for duckdb, pyarrow and jinja2.
_HOMES = {
    "BenchError": "errors",
    "Comparison": "comparing.comparison",
    "baselines": "comparing.baselines",
    "compare": "comparing.comparison",
    "pin_baseline": "comparing.baselines",
    "remove_baseline": "comparing.baselines",
    "LoadSummary": "ingest.summary",
    "acknowledge": "history.decisions",
    "changes": "history.changes",
    "mute": "history.decisions",
    "export": "exporting.writing",
    "load": "ingest.loading",
    "query": "querying",
    "refresh": "reporting.schedule",
    "render": "reporting.report",
    "render_site": "reporting.site",
    "remove": "removal",
    "explain": "tracing",
    "spark_load": "spark.loading",
    "spark_views": "spark.views",
    "status": "health",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
