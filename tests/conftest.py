import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Test workers share few cores, so BLAS threads would only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

# Properties are tried on the same examples in every run, and a loaded machine fails none.
settings.register_profile(
    "steady", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("steady")

TOY = '''
import numpy as np
import planted

toy = planted.Task("toy", "Find the centre of a sample.")

@toy.simulator
def normal(rng, *, n: int = 20, spread: float = 1.0):
    """Gaussian noise around a random centre."""
    centre = rng.normal()
    return planted.Problem(centre + spread * rng.normal(size=n), centre)

@toy.metric(better="lower")
def error(estimate, truth):
    """Distance from the centre."""
    return abs(estimate - truth)

@toy.method
def mean(data, rng):
    """The sample mean."""
    return float(np.mean(data))

@toy.method
def first(data, rng, *, shift: float = 0.0):
    """The first sample."""
    return float(data[0]) + shift
'''


class Project:
    """A user's working folder, which holds the plugin toy.py."""

    def __init__(self, folder):
        self.folder = folder
        self.write("toy.py", TOY)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def plugin(self, text, name="mine.py"):
        header = "import os, sys, time\nimport numpy as np\nimport planted\nfrom toy import toy\n"
        return self.write(name, header + textwrap.dedent(text))

    @property
    def plugins(self):
        return [name for name in ("toy.py", "mine.py") if (self.folder / name).exists()]

    def run(self, methods=("mean",), *, scenario=None, **options):
        import planted

        scenario = {"task": "toy", "methods": list(methods), "replicates": 2, **(scenario or {})}
        if not {"simulator", "cases"} & scenario.keys():
            scenario["simulator"] = "normal"
        return planted.run(
            scenario, **{"plugins": self.plugins, "jobs": 1, "report": False, **options}
        )

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [sys.executable, "-m", "planted", *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )

    def cli(self, *arguments):
        process = self.start(*arguments)
        output = process.communicate(timeout=300)[0]
        return process.returncode, output


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PLANTED_CACHE", str(tmp_path_factory.getbasetemp() / os.urandom(6).hex()))


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[1]


@pytest.fixture
def wait_for():
    """Poll until a condition is true. The deadline only keeps a broken test from hanging."""
    import time

    def wait(condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline, "the condition never came true"
            time.sleep(0.05)

    return wait
