"""Writing a run's folder: the data files first, and then the reports that are drawn from them."""

from pathlib import Path

from planted.folder import format as stored
from planted.folder.swap import check_writable, replacing, write_whole
from planted.results import Run, ScenarioRun


def save(run: ScenarioRun, folder: Path, report: bool) -> None:
    """Write one scenario's folder. The data is safe on disk before any drawing starts."""
    with replacing(folder) as new:
        stored.write(run, new)
    if report:
        _draw(stored.read(folder), folder)


def write_index(out: Path) -> None:
    """Write the page that shows every scenario in the folder, those of earlier runs too."""
    from planted.reporting import index_page

    write_whole(out / "index.html", index_page(out))


def report(folder: str | Path) -> Run:
    """Draw the reports of a saved run again. It needs none of the run's plugins."""
    folder = Path(folder)
    run, folders = stored.load(folder), stored.scenario_folders(folder)
    whole = folders != [folder]
    check_writable(folders[0].parent, [each.name for each in folders], index=whole)
    for scenario, each in zip(run, folders, strict=True):
        _draw(scenario, each)
    if whole:
        write_index(folder)
    return run


def _draw(run: ScenarioRun, folder: Path) -> None:
    from planted.reporting import write_report

    with replacing(folder) as new:
        stored.copy(folder, new)
        write_report(run, new)
