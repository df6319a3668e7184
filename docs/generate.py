"""Write the pages that are made from the code and from the reference results."""

from collections.abc import Iterator
from pathlib import Path

import planted
from planted import describing
from planted.plugins.parameters import parameters
from planted.plugins.registry import discover
from planted.text import interval, markdown

DOCS = Path(__file__).parent
MADE = "`python docs/generate.py` writes this page"


def catalogue() -> Iterator[str]:
    """Every built-in task with its declarations."""
    yield f"# Catalogue\n\n{MADE} from the code. `planted show NAME` has each entry in full."
    with discover() as registry:
        for name, task in registry.tasks.items():
            own = [x for x in task.declarations if x.function.__module__.startswith("planted_")]
            if own:
                yield f"\n## {name}\n\n{task.task.description}"
            for kind in describing.KINDS:
                last = "Better" if kind == "metric" else "Parameters"
                if declared := [each for each in own if each.kind == kind]:
                    yield f"\n| {kind.title()} | Description | {last} |\n|---|---|---|"
                for each in declared:
                    names = ", ".join(f"`{name}`" for name in parameters(each.function))
                    description = each.description.replace("|", r"\|")
                    yield f"| `{each.name}` | {description} | {each.better or names} |"


def claims() -> Iterator[str]:
    """Every claim that has a source, under that source."""
    yield f"# What reproduces\n\n{MADE} from `reports/reference/`."
    yield "It lists each claim that a shipped scenario takes from a source, with its"
    yield "[verdict](statistics.md#verdicts) under the conditions tried, and the deciding effect."
    sources: dict[str, list[str]] = {}
    for run in planted.load(DOCS.parent / "reports/reference"):
        scenario = run.scenario
        link = f"[{scenario.name}](../reports/reference/{scenario.name}/report.md)"
        for placed, row in zip(scenario.claims, run.claims.to_dict("records"), strict=True):
            if not row["source"]:
                continue
            verdict = {"holds": "Yes.", "fails": "**No.**"}.get(row["verdict"], "Undecided.")
            effect = interval(row["effect"], row["low"], row["high"])
            cells = (
                markdown(row["says"]),
                f"{verdict} {markdown(row['expected_because'])}".strip(),
                markdown(f"{row['metric']}: {row['measure']} {effect}, claimed {row['claimed']}"),
                f"{link}: {markdown('; '.join(placed.conditions))}",
            )
            sources.setdefault(row["source"], []).append(f"| {' | '.join(cells)} |")
    for source in sorted(sources):
        yield f"\n## {markdown(source)}\n"
        yield "| Claim | Reproduces | Effect | Conditions |\n|---|---|---|---|"
        yield from sources[source]


PAGES = {"catalogue.md": catalogue, "claims.md": claims}

if __name__ == "__main__":
    for page, lines in PAGES.items():
        (DOCS / page).write_text("\n".join(lines()) + "\n", encoding="utf-8")
