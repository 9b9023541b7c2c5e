"""A DuckDB warehouse for benchmark results."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .comparing.baselines import Baseline as Baseline
    from .comparing.baselines import baselines as baselines
    from .comparing.baselines import pin_baseline as pin_baseline
    from .comparing.baselines import remove_baseline as remove_baseline
    from .comparing.comparison import Comparison as Comparison
    from .comparing.comparison import compare as compare
    from .errors import BenchError as BenchError
    from .exporting.writing import ExportSummary as ExportSummary
    from .exporting.writing import export as export
    from .health import Status as Status
    from .health import status as status
    from .history.changes import changes as changes
    from .history.decisions import acknowledge as acknowledge
    from .history.decisions import mute as mute
    from .history.decisions import withdraw as withdraw
    from .ingest.summary import LoadSummary as LoadSummary
    from .loading import load as load
    from .querying import query as query
    from .removal import Removal as Removal
    from .removal import remove as remove
    from .reporting.report import render as render
    from .reporting.schedule import Refresh as Refresh
    from .reporting.schedule import refresh as refresh
    from .reporting.site import render_site as render_site
    from .spark.loading import spark_load as spark_load
    from .spark.views import SparkViews as SparkViews
    from .spark.views import spark_views as spark_views
    from .tracing import Explanation as Explanation
    from .tracing import explain as explain

# Imported on first use, so that `bench --help` does not pay for duckdb, pyarrow and jinja2.
_HOMES = {
    "Baseline": "comparing.baselines",
    "BenchError": "errors",
    "Comparison": "comparing.comparison",
    "Explanation": "tracing",
    "ExportSummary": "exporting.writing",
    "LoadSummary": "ingest.summary",
    "Refresh": "reporting.schedule",
    "Removal": "removal",
    "SparkViews": "spark.views",
    "Status": "health",
    "acknowledge": "history.decisions",
    "baselines": "comparing.baselines",
    "changes": "history.changes",
    "compare": "comparing.comparison",
    "explain": "tracing",
    "export": "exporting.writing",
    "load": "loading",
    "mute": "history.decisions",
    "pin_baseline": "comparing.baselines",
    "query": "querying",
    "refresh": "reporting.schedule",
    "remove": "removal",
    "remove_baseline": "comparing.baselines",
    "render": "reporting.report",
    "render_site": "reporting.site",
    "spark_load": "spark.loading",
    "spark_views": "spark.views",
    "status": "health",
    "withdraw": "history.decisions",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
