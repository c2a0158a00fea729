"""The tasks of the search. Each is a generator that yields often, and they share the time by the work they count."""

import heapq
import itertools
from collections.abc import Generator, Iterator
from dataclasses import replace
from operator import attrgetter
from random import Random

import numpy as np

from ..kernel.errors import KernelError
from ..kernel.exact import Number, Undecided
from ..kernel.statement import Statement
from ..kernel.terms import subterms
from . import landmarks, smt
from .choices import Choices, Distribution
from .climbing import MAX_POLISHED, evolve, polish
from .evidence import SMALL, Evidence
from .graph import Node
from .instance import Instance
from .merging import merged_instance
from .needs import needs_of
from .plan import Plan, relations
from .program import TIE, as_float
from .rounding import approximately
from .sampler import UNMET, Batch, Sampler
from .shapes import TABLE, Shape, Shapes
from .shrinking import shrink, simplest

Task = Iterator[float | None]  # a number is the share that the task asks for from now on
Hint = tuple[Sampler, Choices]  # a sample at another shape
Start = tuple[Sampler, Distribution, Batch]

MAX_SHAPES = 80
MAX_ROUNDS = 200  # on one instance
_ALTERNATIVES = 5  # plans that are glanced at first, where a plan has to choose which side of an `or` to meet
_SOLVER_AFTER, _POLISH_AFTER = 150_000, 900_000  # of work, since importing Z3 and scipy is dear
_WIDEN_AFTER = 30_000  # of work; a short program then gets many more samples, which take it little longer
_RETRY_AFTER = 500_000  # of work on samples, before a point gets a long search for the proofs that it lacks
_MAX_REDUCED = 1100  # beyond this, a shorter range is no easier to check
_EXTREMES_AFTER = 100_000  # of work, since a modest counterexample is easier to check


def _unheld(plan: Plan) -> list[list[bool]]:
    """That no value sits on any of its limits."""
    return [[False] * (len(limits.nodes) - len(limits.roots)) for limits in plan.limits]


class Search:
    def __init__(self, statement: Statement, evidence: Evidence, seed: int) -> None:
        self.statement, self.evidence = statement, evidence
        self.rng, self.random = np.random.default_rng(seed), Random(seed)
        self.shapes, self.seen = Shapes(statement), set[Shape]()
        self.samplers: list[Sampler] = []  # one for each small instance
        numbers = {float(abs(as_float(x.value))) for x in subterms(*statement.formulas) if x.op == "number"}
        self.constants = sorted(x for x in numbers if 0 < x < 1e100)[:24]
        self._queue: list[tuple[float, int, float, Task]] = []
        self._best: dict[Shape, tuple[float, Sampler, Choices]] = {}
        self._ties_checked = self._solver_failures = 0
        self._retry_after: float = _RETRY_AFTER
        self._serial, self._clock = itertools.count(), 0.0
        self._start(self._sweep(), share=1)

    def _start(self, task: Task, share: float, delay: float = 0) -> None:
        heapq.heappush(self._queue, (self._clock + delay / share, next(self._serial), share, task))

    def advance(self) -> bool:
        """Do a little more, unless nothing is left."""
        if self.evidence.postponed and (not self._queue or self.evidence.searched > self._retry_after):
            self.evidence.retry()
            self._retry_after = self.evidence.work + self.evidence.searched
            return bool(self._queue)
        if not self._queue:
            return False
        self._clock, _, share, task = heapq.heappop(self._queue)
        before = self.evidence.work
        asked = next(task, 0)
        if asked != 0:
            self._start(task, asked or share, self.evidence.work - before + 10)
        return True

    def resample(self) -> bool:
        """Sample afresh at the refuted shape, where another failure may have simpler numbers."""
        if self.evidence.lead is None:
            return False
        instance = self.evidence.lead[0].plan.instance
        if instance.size >= SMALL or not instance.unknowns:
            return False
        sampler, distribution, start = self._sampler(Plan(instance, self.random.randrange(3)))
        for batch in itertools.chain([start], evolve(sampler, distribution, start, 10)):
            self.evidence.work += 350
            if self._look(sampler, batch):
                self.evidence.work += 10_000
                break
        return True

    def _instance(self, shape: Shape) -> Instance | None:
        self.seen.add(shape)
        try:
            instance = merged_instance(self.statement, shape)
        except KernelError:
            self.evidence.work += 2000
            return None
        self.evidence.work += 200 + 8 * instance.work
        return instance

    def _sweep(self) -> Task:
        rank, failures, has_families = 0, 0, needs_of(self.statement).has_families
        for shape in itertools.islice(self.shapes.small(), 10 * MAX_SHAPES):
            if shape in self.seen and has_families:
                continue
            instance = None if shape in self.seen else self._instance(shape)
            failures += instance is None
            yield (5 if rank < 16 else 2) if has_families else None
            if instance is not None and not instance.is_empty:
                task = self._explore(rank, *(yield from self._first_look(instance)))
                self._start(task, share=1 / (1 + rank / 2), delay=1000)
                rank += 1
                if rank == 1:
                    self._start(self._start_growing(), share=1, delay=6000)
            if rank >= MAX_SHAPES or failures > 20 + 5 * rank:
                break
        if not rank:
            yield from self._start_growing()

    def _start_growing(self) -> Task:
        sequences = self.shapes.growing()
        for shapes in sequences:
            self._start(self._grow(shapes), share=3 / len(sequences))
        yield None

    def _grow(self, shapes: Iterator[Shape]) -> Task:
        """Each shape starts from the best sample of the last, and gets more time while the slack keeps falling."""
        slack, hint = UNMET, None
        for shape in (shape for shape in shapes if shape not in self.seen):
            if (instance := self._instance(shape)) is None:
                return
            yield None
            if not instance.is_empty:
                sampler, distribution, batch = yield from self._first_look(instance, hint)
                task = self._explore(MAX_SHAPES, sampler, distribution, batch)
                # Paid in advance, as setting up the next shape cannot be interrupted.
                self.evidence.work += 4 * instance.work + 10 * sampler.plan.work + 2 * sampler.program.cost
                yield from itertools.islice(task, 4 if instance.size < 5 * SMALL else 2)
                below = slack
                if shape in self._best:
                    slack, hint = self._best[shape][0], self._best[shape][1:]
                is_falling = 1e-6 < slack < 0.9 * below
                self._start(task, share=1 if is_falling or instance.shape.dimension > 1 else 0.25)
                yield 12 if is_falling else 3

    def _sampler(self, plan: Plan, hint: Hint | None = None) -> Start:
        sampler = Sampler(plan)
        distribution = Distribution(plan.order, self.constants, self.rng, sampler.is_tame)
        size = len(sampler.program.instructions) + plan.instance.call_steps / 20
        width = 1 if not plan.order else 192 if size < 2000 else 96 if size < 10_000 else 48
        is_evolved = plan.order and plan.instance.shape.pieces != TABLE and not plan.extra
        if is_evolved and self.evidence.found is None and self.evidence.work > _WIDEN_AFTER:
            width *= 12 if size < 80 else 4 if size < 400 else 1
        self.evidence.work += 600 + 20 * plan.work + 2 * sampler.program.cost + 60 * len(plan.order)
        choices = distribution.draw(width)
        if hint is not None and hint[0].plan.order and plan.order:
            carried = hint[1].carried(hint[0].plan.order, plan.order)
            choices = carried.beside(choices.columns(list(range(len(carried.numbers[0]), width))))
        return sampler, distribution, sampler.run(choices)

    def _look(self, sampler: Sampler, batch: Batch) -> bool:
        """Count a batch, keep its best sample and check its ties. True if it holds violations."""
        evidence, instance = self.evidence, sampler.plan.instance
        evidence.count(sampler, batch)
        best = batch.best
        if not sampler.plan.extra and batch.fitness[best] < self._best.get(instance.shape, [UNMET])[0]:
            self._best[instance.shape] = (batch.fitness[best], sampler, batch.sample(best))
        strict_ties = batch.is_met & (batch.margin == -TIE)
        if instance.size < SMALL and strict_ties.any() and self._ties_checked < 5 + evidence.work / 20_000:
            self._ties_checked += 1
            for choices in simplest(sampler, batch, strict_ties, 2):
                evidence.check_sample(sampler, choices, tolerance=1e-14)
        return evidence.pursue_violations(sampler, batch)

    def _check_simplest(self, sampler: Sampler, batch: Batch) -> None:
        """Floats prove no sample to meet the givens, and say nothing at a tie."""
        evidence, instance = self.evidence, sampler.plan.instance
        if instance.size < SMALL or (instance.size < 20 * SMALL and not instance.unknowns):
            evidence.pursue_undefined(sampler, batch)
            chosen = simplest(sampler, batch, batch.is_tie)
            if batch.is_tie.any():
                chosen.append(batch.sample(self.rng.choice(np.flatnonzero(batch.is_tie))))
            if instance.size < SMALL and not instance.unknowns:
                chosen = [batch.choices]
            for choices in chosen:
                if evidence.is_refuted or evidence.check_sample(sampler, choices):
                    break
        for choices in simplest(sampler, batch, batch.is_met, 2) if instance.size < 10 * SMALL else ():
            if evidence.example is None:
                example = shrink(sampler, choices, attrgetter("is_met")) if evidence.needs_proofs else choices
                evidence.check_sample(sampler, example)

    def _first_look(self, instance: Instance, hint: Hint | None = None) -> Generator[None, None, Start]:
        """In stages, as a short first turn of the search ends within it."""
        plan = Plan(instance, 0)
        yield None
        sampler, distribution, batch = self._sampler(plan, hint)
        self._look(sampler, batch)
        if instance.size < SMALL:
            self.samplers.append(sampler)
        yield None
        if not self.evidence.is_refuted:
            self._check_simplest(sampler, batch)
        yield None
        return sampler, distribution, batch

    def _explore(self, rank: int, sampler: Sampler, distribution: Distribution, batch: Batch) -> Task:
        evidence, instance = self.evidence, sampler.plan.instance
        is_small = instance.size < SMALL
        if not np.ptp(sampler.values(batch), axis=1).any():  # the givens leave nothing to choose
            return
        if rank < 6 and is_small:
            self._start(self._hazards(instance), share=0.5 / (1 + rank))
        if rank < 3 and is_small:
            self._start_landmarks(sampler, batch, share=0.3 / (1 + rank))
        if rank < 12 and smt.is_suitable(instance):
            self._start(self._ask_solver(sampler), share=0.5 / (1 + rank))
        for _ in range(_ALTERNATIVES if is_small and sampler.plan.has_alternatives and instance.needs.is_wider else 0):
            other, _, drawn = self._sampler(self._another_plan(instance, 1))
            self._look(other, drawn)
            evidence.pursue_undefined(other, drawn)
            yield None
        for turn in range(MAX_ROUNDS):
            if turn == 1 and len(instance.unknowns) <= 6 and instance.size < 300:
                evidence.work += 10 * sampler.program.cost
                self._look(sampler, sampler.run(distribution.grid(4000)))
            if turn:
                sampler, distribution, batch = self._sampler(self._another_plan(instance, turn))
                self._look(sampler, batch)
                if turn < 4 or turn % 8 == 0 or not evidence.samples:
                    self._check_simplest(sampler, batch)
                yield None
            start, leads = batch, 0
            generations = 0 if instance.shape.pieces == TABLE else min(12 + 8 * turn, 60)
            for batch in evolve(sampler, distribution, start, generations):
                evidence.work += batch.effort * (350 + 25 * len(instance.unknowns))
                leads += self._look(sampler, batch)
                yield None
                if leads > 2:
                    break
            evidence.keep_tightest(sampler, batch)
            self._check_touching(sampler, batch)
            is_due = start.effort == 1 or turn < 3 or turn % 4 == 0  # many islands leave less to find
            if is_due and evidence.work > _POLISH_AFTER and len(instance.unknowns) <= MAX_POLISHED:
                yield from self._polish(sampler, batch, start)

    def _another_plan(self, instance: Instance, turn: int) -> Plan:
        """Now and then the first one again, but never one that leaves equations to chance if that can be helped."""
        plans = [Plan(instance, self.random.randrange(1, 1 << 30) if turn % 3 else 0)]
        while plans[-1].unsolved and len(plans) < 8 and instance.size < SMALL:
            self.evidence.work += 300 + 20 * plans[-1].work
            plans.append(Plan(instance, self.random.randrange(1, 1 << 30)))
        return min(plans, key=lambda plan: plan.unsolved)

    def _check_touching(self, sampler: Sampler, batch: Batch) -> None:
        """A claim that fails only at one point comes near to failing around it."""
        best = batch.best
        distance = batch.shortfall[best] + (batch.is_met[best] and not batch.is_tie[best]) * batch.margin[best]
        if not distance > 1e-3 and len(sampler.plan.order) <= 12 and sampler.plan.instance.call_steps < SMALL:
            for tolerance in (1e-2, self.random.choice([1e-3, 1e-4, 1e-6])):
                self.evidence.check_sample(sampler, batch.sample(best), tolerance=tolerance)

    def _polish(self, sampler: Sampler, evolved: Batch, drawn: Batch) -> Task:
        """From a good evolved sample, from a drawn one of moderate scale, and from the best of a few generic ones."""
        ordinary = np.flatnonzero(np.isin(np.arange(len(drawn.margin)) % 10, (3, 4)))
        starts = [sampler.values(evolved)[:, self.random.choice(np.argsort(evolved.fitness)[:4])]]
        starts.append(sampler.values(drawn)[:, self.rng.choice(ordinary)])
        generic = sampler.run(Choices.plain(self.rng.uniform(-1, 2, (len(sampler.plan.order), 8))))
        starts.append(sampler.values(generic)[:, generic.best])
        for start in (start for start in reversed(starts) if np.isfinite(start).all()):
            path, work = polish(sampler, start, self.random)
            self.evidence.work += work
            if not self._look(sampler, sampler.run(Choices.plain(path))):
                self._check_touching(sampler, sampler.run(Choices.plain(path[:, -1:])))
            yield None

    def reduce(self) -> Task:
        """Bisect each length of the refuted shape, and lower its dimension, carrying the failing sample along."""
        if self.evidence.lead is None:
            return
        lead = first = self.evidence.lead
        for name, size in (entry for entry in first[0].plan.instance.shape.sizes if 2 < entry[1] <= _MAX_REDUCED):
            low, high = size // 2 if size > 8 else 0, size
            while high - low > 1:
                shape, middle = lead[0].plan.instance.shape, (low + high) // 2
                found = self._violation(replace(shape, sizes=tuple((dict(shape.sizes) | {name: middle}).items())), lead)
                lead, low, high = (found, low, middle) if found else (lead, middle, high)
                yield None
        for dimension in range(1, min(lead[0].plan.instance.shape.dimension, 4)):
            if found := self._violation(replace(lead[0].plan.instance.shape, dimension=dimension), lead):
                lead = found
                break
        if lead is not first:
            self.evidence.pursue_violations(lead[0], lead[0].run(lead[1]))

    def _violation(self, shape: Shape, hint: Hint) -> Hint | None:
        instance = self._instance(shape)
        if instance is None or instance.is_empty:
            return None
        sampler, distribution, start = self._sampler(Plan(instance, hint[0].plan.variant), hint)
        for batch in itertools.chain([start], evolve(sampler, distribution, start, 6) if instance.unknowns else ()):
            self.evidence.count(sampler, batch)
            for choices in simplest(sampler, batch, batch.is_violated):
                return sampler, choices
        return None

    def _hazards(self, instance: Instance) -> Task:
        """Samples built to make a denominator zero, a strict inequality an equation, or the conclusion false."""
        for variant in range(6):
            hazards: list[tuple[Node, ...]] = [(hazard,) for hazard in instance.hazard_relations()]
            failure = tuple(relations(instance.graph, instance.goal, self.random, wanted=False))
            for extra in filter(None, [*self.random.sample(hazards, min(len(hazards), 8)), failure]):
                sampler, distribution, batch = self._sampler(Plan(instance, variant, extra))
                if not self._look(sampler, batch):
                    for choices in simplest(sampler, batch, batch.is_met, 2):
                        self.evidence.check_sample(sampler, choices)
                    if sampler.plan.unsolved and variant < 2:
                        self._approach(sampler, distribution, batch)
                yield None

    def _start_landmarks(self, sampler: Sampler, batch: Batch, share: float) -> None:
        plan, samples = sampler.plan, sampler.values(batch)
        if any(x.op in ("sin", "cos") for x in subterms(*self.statement.formulas)):
            self._start(self._try_exactly(plan, landmarks.angles(samples, self.random)), share)
        if len(plan.order) <= landmarks.MAX_UNKNOWNS:
            extremes = landmarks.extremes(samples[:, batch.best])
            self._start(self._try_exactly(plan, extremes), share, delay=_EXTREMES_AFTER * share)

    def _try_exactly(self, plan: Plan, points: Iterator[list[Number]]) -> Task:
        for wanted in points:
            self.evidence.check_values(plan, wanted, _unheld(plan), 0, may_fail=False)
            yield None

    def _approach(self, sampler: Sampler, distribution: Distribution, start: Batch) -> None:
        """Close in on an equation that has no solution in closed form."""
        *_, last = evolve(sampler, distribution, start, 12)
        self.evidence.work += 12 * (500 + sampler.program.cost)
        self._check_touching(sampler, last)

    def _ask_solver(self, sampler: Sampler) -> Task:
        """Each time that Z3 gives up, the larger instances wait for longer."""
        evidence, plan, waited = self.evidence, sampler.plan, 0
        while evidence.work < _SOLVER_AFTER or waited < 50 * (2**self._solver_failures - 1):
            evidence.work, waited = evidence.work + 2000, waited + 1
            yield None
        evidence.work += 100_000
        try:
            values = smt.model(plan.instance, 0.03)
        except Undecided:
            self._solver_failures += 1
            evidence.work += 150_000
            return
        if values is not None:
            wanted = [values[unknown] for unknown in plan.order]
            evidence.check_values(plan, wanted, _unheld(plan), 0)
            self._look(sampler, sampler.run(Choices.plain(np.array([[approximately(x)] for x in wanted]))))
        yield None
