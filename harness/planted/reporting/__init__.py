"""Reports, drawn from a saved run alone."""

from pathlib import Path

from planted.folder.swap import INDEX_MARK
from planted.results import ScenarioRun


def write_report(run: ScenarioRun, folder: Path) -> None:
    """Add one scenario's pages, figures and tables to `folder`."""
    (folder / "report.md").write_text(run.summary.to_string(), encoding="utf-8")


def index_page(out: Path) -> str:
    """The page that shows every scenario in a run's folder."""
    return INDEX_MARK
