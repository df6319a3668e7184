"""Wall time and peak memory of every command, as Markdown: python commands.py"""

import json
import os
import tempfile
from pathlib import Path

from overhead import measure

PLUGIN = '''
import planted
toy = planted.Task("toy", "Find a centre.")
@toy.simulator
def draw(rng, *, n: int = 1):
    """Noise around zero."""
    return planted.Problem(rng.normal() / n, 0.0)
@toy.metric(better="lower")
def error(estimate, truth):
    """Distance."""
    return abs(estimate - truth)
@toy.method
def shifted(data, rng, *, shift: float = 0.0):
    """The sample, moved."""
    return data + shift
'''
# Conditions, methods and replicates: small, usual, and ten times the usual in each.
SIZES = [(1, 2, 5), (10, 10, 10), (10, 10, 100), (10, 100, 10), (100, 10, 10)]
RUN = "run s.yaml --plugin toy.py --jobs 1"
SIZED = {
    "run --no-report, cold": f"{RUN} --no-report --out base",
    "run --no-report, cached": f"{RUN} --no-report --out new",
    "run, cold": f"{RUN} --no-cache --out new",
    "run, cached": f"{RUN} --out cached",
    "run --dry-run": f"{RUN} --dry-run",
    "report": "report new",
    "compare": "compare base new --slowdown 100",
    "cache": "cache",
}
UNSIZED = [
    *("--help", "schema", "list", "list methods", "show basis", "show basis_recovery"),
    *("run --dry-run", "new mine --task basis", "check --plugin toy.py"),
    *("check --plugin planted_basis", "cache clear"),
]


def scenario(conditions, methods, replicates):
    best, rival = (f"shifted[shift={shift}]" for shift in (0, 10))
    return {
        "task": "toy",
        "sweep": {"n": list(range(10, 10 + conditions))},
        "methods": [{"name": "shifted", "sweep": {"shift": list(range(0, 10 * methods, 10))}}],
        "replicates": replicates,
        "claims": [{"says": "No shift wins.", "metric": "error", "method": best, "beats": rival}],
    }


def cell(command, cache="cache"):
    _, wall, memory = measure(f"planted {command}", cache)
    return f"{wall:.2f} s, {memory:.0f} MB"


def table(head, rows):
    for row in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def main():
    Path("toy.py").write_text(PLUGIN)
    columns = []
    for index, size in enumerate(SIZES):
        Path("s.yaml").write_text(json.dumps(scenario(*size)))
        columns.append([cell(command, f"cache{index}") for command in SIZED.values()])
    head = ["Conditions × methods × replicates", *(" × ".join(map(str, size)) for size in SIZES)]
    table(head, zip(SIZED, *columns, strict=True))
    table(["Command", "Time, largest process"], [(each, cell(each)) for each in UNSIZED])


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
