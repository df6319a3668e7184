"""One problem in the worker: simulate it once, then run and score each method on its own copy."""

import os
import pickle
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from planted import context
from planted.errors import NotApplicable
from planted.sandbox import usage, values
from planted.sandbox.messages import Assignment, Outcome, Program, Step
from planted.sandbox.reads import Reads
from planted.sandbox.seeding import Stream, generator, seed_globals
from planted.sandbox.stage import Stage
from planted.sandbox.stopwatch import Stopwatch, TimedPolicy
from planted.sandbox.values import Invalid
from planted.task import Problem


class Trials:
    """Runs assignments. Whatever plugin code raises becomes an outcome."""

    def __init__(self, program: Program, stage: Stage) -> None:
        self.program, self.stage = program, stage
        self.reads = Reads([*program.inputs, *(each.path for each in program.modules.values())])
        self.functions: dict[Step, Callable[..., Any]] = {}
        self.packages = {step.package for steps in program.task.values() for step in steps}
        self.pid, self.folder = os.getpid(), Path.cwd()

    def run(self, assignment: Assignment) -> Iterator[Outcome]:
        """An outcome for each of the assignment's methods, in their order."""
        simulator = self.program.simulators[assignment.simulator]
        shared: Outcome = {"status": "ok"}
        with self.contained(shared), context.entered(context.Context(assignment.replicate)):
            problem = self.simulate(simulator, assignment, shared)
        for index in assignment.methods:
            step, arguments = self.program.methods[index]
            outcome = shared.copy()
            if shared["status"] == "ok":
                self.trial(step, arguments, problem, assignment.replicate, outcome)
            # Hashing files and waiting for the harness to listen are not the plugin's time.
            self.stage.enter("result of", step.name, loading=True)
            if reads := self.reads.of({simulator.package, step.package, *self.packages}):
                outcome["reads"] = reads
            yield outcome

    def simulate(self, step: Step, assignment: Assignment, shared: Outcome) -> Problem:
        """Plant the truth."""
        simulator = self.enter(step)
        rng = self.seeded(assignment.replicate, Stream.SIMULATOR)
        state = rng.bit_generator.state
        problem = simulator(rng, **deepcopy(assignment.arguments))
        if not isinstance(problem, Problem):
            raise TypeError(f"it must return a planted.Problem, not {type(problem).__name__}")
        if problem.unit:
            shared["replicate_unit"] = values.text(problem.unit)
        drew = rng.bit_generator.state != state or rng.bit_generator.seed_seq.n_children_spawned  # type: ignore[attr-defined]
        # Random draws that happen to coincide are replicates all the same; real data again is not.
        if problem.unit or not drew:
            shared["problem_hash"] = values.fingerprint(problem)
        return problem

    def trial(
        self,
        step: Step,
        arguments: dict[str, Any],
        problem: Problem,
        replicate: int,
        outcome: Outcome,
    ) -> None:
        """Run one method, score it, and draw it if this is the first replicate."""
        with context.entered(context.Context(replicate)) as trial:
            with self.contained(outcome):
                estimate = self.estimate(step, arguments, problem, trial, outcome)
                outcome["scores"] = self.score(estimate, problem, replicate)
            if trial.notes:
                outcome["notes"] = values.notes(trial.notes)
            if outcome["status"] == "ok" and replicate == 0 and self.program.task["picture"]:
                self.picture(estimate, problem, outcome)

    def estimate(
        self,
        step: Step,
        arguments: dict[str, Any],
        problem: Problem,
        trial: context.Context,
        outcome: Outcome,
    ) -> Any:
        """Call the method, and play its policy if the task has a driver."""
        drivers = [self.enter(each) for each in self.program.task["driver"]]
        method = self.enter(step)
        given = deepcopy(problem if step.kind == "reference" else problem.data)
        rng = self.seeded(trial.replicate, Stream.METHOD)
        stopwatch = Stopwatch(trial)
        estimate = stopwatch.call(method, given, rng, **deepcopy(arguments))
        values.check_estimate(estimate)
        for driver in drivers:
            rng = generator(self.program.seed, trial.replicate, Stream.DRIVER)
            try:
                estimate = driver(TimedPolicy(estimate, stopwatch), deepcopy(problem), rng)
            except BaseException as error:
                if error is not stopwatch.raised:
                    self.enter(self.program.task["driver"][0])
                raise
        outcome["seconds"] = trial.seconds
        if stopwatch.was_delayed():
            outcome["machine_busy"] = True
        if trial.seconds > self.program.seconds:
            raise _Overrun("timeout", values.too_slow(self.program.seconds))
        return estimate

    def score(self, estimate: Any, problem: Problem, replicate: int) -> dict[str, float]:
        """Check the estimate, then apply each metric."""
        for step in self.program.task["check"]:
            check = self.enter(step)
            try:
                check(estimate, problem.data)
            except Exception as error:
                raise Invalid(f"rejected the estimate: {error or repr(error)}") from error
        metrics = self.program.task["metric"]
        truth, scores = deepcopy(problem.truth), {}
        for step in metrics:
            metric = self.enter(step)
            if step is metrics[0]:
                seed_globals(self.program.seed, replicate, Stream.SCORING)
            if (score := metric(estimate, truth)) is not None:
                scores[step.name] = values.score(score)
        return scores

    def picture(self, estimate: Any, problem: Problem, outcome: Outcome) -> None:
        """Add the task's picture, or the reason why there is none."""
        from planted.packing import Picture, pack

        drawing: Outcome = {"status": "ok"}
        self.stage.keep(outcome)
        with self.contained(drawing):
            steps, copy = self.program.task["picture"], deepcopy(problem)
            panels = [panel for step in steps for panel in self.enter(step)(estimate, copy)]
            outcome["picture"] = values.within_size(pack([Picture(panels=panels)]))
        if drawing["status"] not in ("ok", "skipped"):
            outcome["picture"] = pack([Picture(error=drawing["message"])])

    def enter(self, step: Step) -> Callable[..., Any]:
        """Load a step's function if need be, and blame it for what happens next."""
        self.reads.package = step.package
        if step not in self.functions:
            self.stage.enter(step.kind, step.name, loading=True)
            # What an import warns of would land in whichever row came first.
            with warnings.catch_warnings(record=True):
                for module in step.requires:
                    import_module(module)
                self.functions[step] = pickle.loads(step.pickled)
        self.stage.enter(step.kind, step.name)
        return self.functions[step]

    def seeded(self, replicate: int, stream: Stream) -> np.random.Generator:
        """A fresh generator, with the global ones seeded beside it."""
        seed_globals(self.program.seed, replicate, stream)
        return generator(self.program.seed, replicate, stream)

    @contextmanager
    def contained(self, outcome: Outcome) -> Iterator[None]:
        """Record what is raised, warned of and printed, and undo changes to global settings."""
        peak = usage.peak_memory()
        with warnings.catch_warnings(record=True) as caught, np.errstate():
            warnings.simplefilter("default")
            try:
                yield
                # A peak can come and go between two looks from outside.
                if usage.peak_memory() > max(peak, self.program.memory):
                    raise _Overrun("memory", values.too_large(self.program.memory))
            except BaseException as error:
                outcome.pop("scores", None)
                outcome.update(self.failure(error))
        if os.getpid() != self.pid:
            os._exit(0)  # a forked copy must not answer the harness too
        os.chdir(self.folder)
        if caught:
            outcome["warnings"] = values.warning_text(caught, outcome.get("warnings", ""))
        if printed := self.stage.printed(1000 if outcome["status"] == "ok" else 8000):
            outcome["printed"] = printed

    def failure(self, error: BaseException) -> Outcome:
        """The status and the message for an exception."""
        doing = self.stage.doing
        if isinstance(error, NotApplicable):
            return {"status": "skipped", "message": values.text(error)}
        if isinstance(error, _Overrun):
            cause = (
                doing if error.args[0] == "timeout" or doing.kind == "simulator" else "the trial"
            )
            return {"status": error.args[0], "message": f"{cause} {error.args[1]}"}
        if isinstance(error, Invalid):
            status, message = "invalid", f"{doing} {error}"
        else:
            status = "memory" if isinstance(error, MemoryError) else "error"
            message = f"{doing} raised {traceback.format_exception_only(error)[0].strip()}"
        raised = error.__cause__ if isinstance(error, Invalid) else error
        trace = "".join(traceback.format_exception(raised))[-8000:] if raised else ""
        return {
            "status": status,
            "message": values.text(message),
            "traceback": values.text(trace, 8000),
        }


class _Overrun(Exception):
    """A limit was passed by work that then finished. The arguments are the status and the cause."""
