"""The numpy runs follow the theorems' own recurrences on every path, and the picture shows the theorems' own bounds."""

import itertools
import subprocess
import sys
import tracemalloc
from dataclasses import dataclass, replace
from functools import cache

import mpmath
import numpy as np
import pytest
from exact_paths import Space, conjuncts, kind, names_in
from mpmath import mpf
from reference_values import compare, holds, value
from sympy import Eq, Rational, Symbol, preorder_traversal

from lemmas import appendix_a, appendix_a_times, appendix_b, appendix_c, appendix_d, appendix_e, setting
from lemmas.__main__ import main
from lemmas.simulation import experiments, figure
from lemmas.simulation.algorithms import SGD, AdaGrad, AdaGradNorm, run
from lemmas.simulation.instances import NoisyQuadratic
from proofcheck import forall, grad, piecewise, reals, uniform, vector, vector_sequence


def on_the_bend(experiment):
    """Started where the ramp is curved, which short runs from 0 miss."""
    x1 = experiment.problem.a / 2
    return replace(
        experiment, problem=replace(experiment.problem, x1=x1), parameters=experiment.parameters | {"x1": x1}
    )


# Each theorem with a short run, its rounds and its number of paths.
SMALL = {
    appendix_a.theorem_3_1: (experiments.pulses((2, 3, 5)), 6, 3**3),
    appendix_b.theorem_3_5: (experiments.cascade([1]), 4, 3**4),
    appendix_c.theorem_3_8: (experiments.rare_correction(5), 5, 2**5),
    appendix_d.theorem_3_10: (on_the_bend(experiments.coin_toss(5)), 5, 2**5),
    appendix_d.sgd_lower_bound: (on_the_bend(experiments.fair_signs(5)), 5, 2**5),
    appendix_d.sgd_constant_step: (experiments.constant_step([2]), 2, 12**2),
    appendix_e.theorem_3_14_norm: (experiments.abc_noise(AdaGradNorm, 1, [2]), 2, 12**2),
    appendix_e.theorem_3_14_coordinate: (experiments.abc_noise(AdaGrad, 1, [2]), 2, 12**2),
}
THEOREMS = {theorem.name: theorem for theorem in SMALL}
PANELS = {panel.theorem: panel for panel in figure.panels()}
each_theorem = pytest.mark.parametrize("theorem", SMALL, ids=THEOREMS)


@pytest.fixture(autouse=True)
def high_precision():
    with mpmath.workdps(100):
        yield


@dataclass
class Quadratic:
    curvatures: tuple

    def gradient(self, x):
        return mpmath.matrix([curvature * y for curvature, y in zip(self.curvatures, x, strict=True)])

    def value(self, x):
        return mpmath.fdot(self.gradient(x), x) / 2


def quadratic_oracle(d):
    """The upper bounds hold for any start and oracle, so these are written here."""
    (spread, size), axis, e = reals("spread size"), vector_sequence("axis"), appendix_e
    outcomes = [
        (1 + scale * spread) * grad(e.f, e.x[e.t]) + shift * size * axis[i]
        for i, shift, scale in itertools.product(range(d), (-1, 1), (-1, 1))
    ]
    cases = [(outcome, uniform[e.t] < Rational(k, 4 * d)) for k, outcome in enumerate(outcomes[:-1], start=1)]
    return [Eq(e.x[1], vector("x1")), forall(Eq(e.g[e.t], piecewise(*cases, (outcomes[-1], True))), e.every_t)]


def point_of(theorem, experiment, T):
    """The experiment's parameters. One that a given defines gets its exact value, which must be the simulated one."""
    point, problem = {name: mpf(number) for name, number in experiment.parameters.items()}, experiment.problem
    point |= {"T": T, "oo": T}
    for given in theorem.given:
        for part, _ in conjuncts(given):
            if isinstance(part, Eq) and isinstance(part.lhs, Symbol):
                point[part.lhs.name] = value(part.rhs, point)
                assert experiment.parameters[part.lhs.name] == pytest.approx(float(point[part.lhs.name]), rel=1e-14)
    if theorem is appendix_a.theorem_3_1:
        point |= {"tau": dict(enumerate([*problem.tau, 10**9], start=1)), "last n": len(problem.tau)}
        point["r"] = {T: mpf(T) ** -3 for T in range(1, 10)}
    if isinstance(problem, NoisyQuadratic):
        d = len(problem.x1)
        point |= {"f": Quadratic(problem.curvatures), "xs": mpmath.zeros(d, 1), "x1": mpmath.matrix(problem.x1)}
        point |= {"dimension": d, "F": range(T + 1), "axis": [mpmath.eye(d)[:, i] for i in range(d)]}
        point |= {"spread": mpf(problem.spread), "size": mpf(problem.sigma)}
        if theorem is appendix_e.theorem_3_14_coordinate:
            point["b0"] *= mpmath.ones(d, 1)
    return point


@cache
def space_of(theorem, slip=None):
    experiment, rounds, _ = SMALL[theorem]
    statements = [theorem.show.xreplace(dict([slip])) if slip else theorem.show]
    if isinstance(experiment.problem, NoisyQuadratic):
        statements += [*theorem.given, *quadratic_oracle(len(experiment.problem.x1))]
    return Space(statements, point_of(theorem, experiment, rounds), rounds)


def numpy_run(space, experiment, position=1 / 2):
    """A column for each exact path. `position` says where in each of its intervals to draw."""
    low, high = np.array([[(draw.low, draw.high) for draw in path["draws"]] for path in space.paths], float).T
    draws = low + position * (high - low)
    return list(run(experiment.algorithm, experiment.problem, [*draws, draws[0]]))  # a spare round shows the last x


def same_paths(space, experiment):
    # Drawing at both ends of each interval shows that numpy's thresholds are the statement's.
    runs = [numpy_run(space, experiment, position) for position in (1e-9, 1 - 1e-9)]
    each_round = itertools.product(space.sequences & {"x", "g", "b"}, range(1, space.rounds + 1))
    for name, t in [*each_round, ("x", space.rounds + 1)]:
        cells = [path[name][t] for path in space.paths]
        exact = np.array([[cell] if isinstance(cell, mpf) else list(cell) for cell in cells], float).T
        if not all(np.allclose(getattr(rounds[t - 1], name), exact, rtol=1e-12, atol=1e-12) for rounds in runs):
            return False
    return True


@each_theorem
def test_numpy_follows_every_path_of_the_statement(theorem):
    (experiment, _, count), space = SMALL[theorem], space_of(theorem)
    assert len(space.paths) == count
    assert all(path["probability"] > 0 for path in space.paths)
    assert compare(mpmath.fsum(path["probability"] for path in space.paths), "==", 1)
    assert {"x", "g"} <= space.sequences
    assert ("b" in space.sequences) != isinstance(experiment.algorithm, SGD)
    assert same_paths(space, experiment)


@pytest.mark.parametrize("name", ["theorem_3_1", "theorem_3_5", "theorem_3_8", "theorem_3_10"])
def test_both_methods_take_the_paths_of_the_lower_bounds(name):
    experiment = SMALL[THEOREMS[name]][0]
    assert same_paths(space_of(THEOREMS[name]), replace(experiment, algorithm=AdaGrad(**vars(experiment.algorithm))))


@each_theorem
def test_all_but_the_limits_hold_on_the_exact_paths(theorem):
    """Unbiasedness, the noise bound, the radius and the bound. Appendix D's is not promised so early, but holds."""
    space = space_of(theorem)
    parts = list(space.finite_parts())
    conditional = [part for part in parts if any(kind(x) == "E" and len(x.args) == 2 for x in preorder_traversal(part))]
    assert len(conditional) >= 2  # the mean of the noise, and its size
    assert [part for part in parts if not space.holds(part)] == []


def test_the_finite_parts_of_the_cascade():
    b, space = appendix_b, space_of(appendix_b.theorem_3_5)
    assert all(space.holds(b.chance_of_cutoff.show, m=m) for m in (1, 2, 3))
    assert space.holds(b.lingers.show, m=1, K=space.value(b.wait[1]))
    assert space.holds(b.fails_at_m.show, m=1)


@pytest.mark.parametrize("name", ["theorem_3_10", "sgd_lower_bound"])
def test_the_finite_parts_of_the_logarithmic_bound(name):
    d, space = appendix_d, space_of(THEOREMS[name])
    as_sgd = {"k": mpf(0), "G": space.point["sigma"]}
    if name == "theorem_3_10":
        as_sgd = {parameter: space.value(formula) for parameter, formula in d.as_sgd.items()}
    w = {t: space.value(d.weight(t, d.alpha, d.k), **as_sgd) for t in range(1, space.rounds)}
    moments = d.moments(d.fluctuation[d.T - 1], d.variance[d.T - 1])
    for statement in (d.martingale_noise, moments, d.fluctuation_rises.show, d.average_near_fluctuation.show):
        assert space.holds(statement, w=w, **as_sgd), statement


def stated_bounds(theorem, experiment, point):
    """For each T that is plotted: the quantity that the statement bounds, its bound, and values for their indices."""
    if theorem is appendix_b.theorem_3_5:
        lemma = appendix_b.fails_at_m
        for m in range(1, 2 * len(experiment.bounds), 2):
            at = {"m": m}
            assert all(holds(given, point | at) for given in lemma.given if set(names_in(given)) <= {*point, *at})
            yield int(value(appendix_b.horizon[m], point)), *lemma.show.args, at
        return
    relations = [part for part, _ in conjuncts(theorem.show) if part.is_Relational]
    if theorem is appendix_a.theorem_3_1:
        [relation] = [part for part in relations if {"tau", "x"} <= set(names_in(part)) and "r" not in names_in(part)]
        yield from ((time + 1, *relation.args, {"n": n}) for n, time in enumerate(experiment.problem.tau, start=1))
    else:
        yield from ((T, *relations[-1].args, {"T": T}) for T in experiment.bounds)


@each_theorem
def test_the_measured_error_is_the_stated_one(theorem):
    experiment, space = SMALL[theorem][0], space_of(theorem)
    rounds, weights = numpy_run(space, experiment), np.array([path["probability"] for path in space.paths], float)
    for T, quantity, _, at in stated_bounds(theorem, experiment, space.point):
        assert weights @ experiment.error(rounds[T - 1]) == pytest.approx(float(space.value(quantity, **at)), rel=1e-12)


@each_theorem
def test_the_picture_meets_the_conditions_and_shows_the_stated_bounds(theorem):
    panel = PANELS[theorem.name]
    for experiment in itertools.chain(*panel.curves.values()):
        for T in experiment.bounds:
            point = point_of(theorem, experiment, T)
            conditions = [given for given in theorem.given if not {"x", "g", "b", "F"} & set(names_in(given))]
            if theorem is appendix_a.theorem_3_1:
                point["r"] = {time + 1: mpf(time + 1) ** -0.5 for time in experiment.problem.tau}
                conditions = [*appendix_a.parameters, appendix_a_times.schedule, appendix_a_times.sparse]
            assert len(conditions) >= 6
            assert [given for given in conditions if not holds(given, point)] == []
        stated = {T: float(value(bound, point | at)) for T, _, bound, at in stated_bounds(theorem, experiment, point)}
        assert experiment.bounds == pytest.approx(stated, rel=1e-12, abs=0)
    assert panel.is_upper == (theorem.show.is_Relational and theorem.show.rel_op == "<=")


@pytest.mark.parametrize("name", THEOREMS)
def test_sampled_errors_are_on_the_right_side_of_their_bounds(name):
    panel, rng = PANELS[name], np.random.default_rng(0)
    for experiment, *_ in panel.curves.values():
        for found in experiments.measure(experiment, [T for T in experiment.bounds if T <= 150], 1000, rng):
            excess = found.mean - experiment.bounds[found.T]
            assert (excess if panel.is_upper else -excess) <= 2 * found.margin


def test_confidence_intervals_cover_the_exact_mean():
    experiment, space = SMALL[appendix_c.theorem_3_8][0], space_of(appendix_c.theorem_3_8)
    exact, rng = float(space.value(appendix_c.expected_error.show.lhs)), np.random.default_rng(0)
    estimates = [found for _ in range(400) for found in experiments.measure(experiment, [5], 200, rng)]
    assert np.mean([abs(found.mean - exact) <= found.margin for found in estimates]) == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize("name", ["theorem_3_14_norm", "theorem_3_14_coordinate"])
def test_the_radius_holds_for_unlikely_draws_too(name):
    rng = np.random.default_rng(0)
    for [experiment] in PANELS[name].curves.values():
        draws = np.repeat(rng.random((30, 500)), 10, axis=0)  # each outcome ten times in a row
        farthest = max(
            np.linalg.norm(now.x, axis=0).max() for now in run(experiment.algorithm, experiment.problem, draws)
        )
        assert farthest <= experiment.parameters["D"] * (1 + 1e-12)


@dataclass
class Delayed:
    """Divides by b[t - 1], not b[t]."""

    algorithm: AdaGrad | AdaGradNorm

    @property
    def b0(self):
        return self.algorithm.b0

    def update(self, t, x, b, g):
        return x - self.algorithm.eta * g / b, self.algorithm.update(t, x, b, g)[1]


@each_theorem
def test_a_wrong_algorithm_is_caught(theorem):
    experiment = SMALL[theorem][0]
    right = experiment.algorithm
    wrong = [replace(right, decay=1 / 2 - right.decay)] if isinstance(right, SGD) else [Delayed(right)]
    if theorem.name.startswith("theorem_3_14"):
        wrong.append((AdaGradNorm if isinstance(right, AdaGrad) else AdaGrad)(right.eta, right.b0))
    assert not any(same_paths(space_of(theorem), replace(experiment, algorithm=algorithm)) for algorithm in wrong)


def test_a_statement_about_a_wrong_algorithm_is_caught():
    theorem, update, (b, t) = appendix_c.theorem_3_8, appendix_c.descends, (setting.b, setting.t)
    assert not same_paths(space_of(theorem, (update, update.xreplace({b[t]: b[t - 1]}))), SMALL[theorem][0])


def test_a_biased_oracle_is_caught():
    theorem = appendix_c.theorem_3_8
    space = space_of(theorem, (appendix_c.rare, uniform[setting.t] < 1 / (setting.T + 1)))
    assert not space.holds(setting.unbiased(appendix_c.slope))
    assert not same_paths(space, SMALL[theorem][0])


def test_memory_does_not_grow_with_the_horizon():
    def peak(T):
        tracemalloc.start()
        list(experiments.measure(experiments.abc_noise(AdaGrad, 1, [T]), [T], 500, np.random.default_rng(0)))
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(300) < 1.2 * peak(10)


def test_the_command_draws_every_theorem(tmp_path, monkeypatch, capsys):
    def first_instances(panel):
        early = [[replace(first, bounds=dict([min(first.bounds.items())]))] for first, *_ in panel.curves.values()]
        return replace(panel, curves=dict(zip(panel.curves, early, strict=True)), between=panel.between[:5])

    monkeypatch.setattr(figure, "panels", lambda: [first_instances(panel) for panel in PANELS.values()])
    output = tmp_path / "errors.svg"
    assert main(["simulate", "--output", str(output), "--paths", "100", "--seed", "7"]) == 0
    assert capsys.readouterr().out == f"wrote {output}\n"
    assert all(panel.title.partition("\n")[0] in output.read_text(encoding="utf-8") for panel in PANELS.values())
    assert "100 paths, seed 7" in output.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("option", "given", "message"),
    [
        ("--paths", "1", "--paths must be from 100 to 100000, not 1"),
        ("--paths", "1000000000", "--paths must be from"),
        ("--paths", "many", "invalid int value"),
        ("--seed", "-1", "--seed must be 0 or more"),
        ("--output", "errors.txt", "--output must end in one of .png, .pdf, .svg"),
        ("--output", "missing/errors.png", "cannot write missing/errors.png: No such file or directory"),
    ],
)
def test_bad_options(option, given, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        main(["simulate", option, given])
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_checking_the_package_does_not_load_matplotlib():
    code = "import sys, lemmas.simulation.figure; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
