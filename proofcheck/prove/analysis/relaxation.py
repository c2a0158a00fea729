"""Hand a goal to the solver: as a claim about real variables, with the few hypotheses that bear on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product
from math import inf

from flint import arb, ctx

from ...kernel.balls import OPERATIONS
from ...kernel.boxes import certain
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, assume, deduce
from ...kernel.sorts import INT, REAL
from ...kernel.terms import FALSE, Term, ordered
from ..engine.context import Context
from ..engine.derive import as_instance
from ..engine.search import Search, Toolbox
from ..engine.shapes import comparison, literals, occurrences, root_degree
from ..engine.signs import facts_about, sign
from .canonical import is_transcendental
from .enclosing import ball
from .pieces import renamed
from .points import PRECISION
from .region import Workspace
from .solver import solve

MAX_LEAVES = 14
MAX_GAPS = 8
REACH = 64  # of the integers at which the sides of an equation are compared
RADIUS = 3  # how many hypotheses away from the goal the search looks


def leaves(formula: Term) -> frozenset[Term]:
    """The outermost numbers in a formula that are not made by arithmetic or an elementary function."""
    found: frozenset[Term] | None = formula.memo.get("leaves")
    if found is None:
        inside = formula.op in OPERATIONS or formula.op == "number" or formula.sort not in (INT, REAL)
        found = frozenset().union(*map(leaves, formula.args)) if inside else frozenset([formula])
        formula.memo["leaves"] = found
    return found


def _is_numeric(formula: Term) -> bool:
    return all(comparison(literal) for literal in literals(formula))


def _is_elementary(formula: Term) -> bool:
    """Whether a transcendental function is applied to something, outside the formula's leaves."""
    inside = formula.op in OPERATIONS or formula.sort not in (INT, REAL)
    return formula.op == "pi" or is_transcendental(formula) or (inside and any(map(_is_elementary, formula.args)))


def _givens(context: Context) -> list[Theorem]:
    facts = context.facts("le", "lt", "eq", "not", "or")
    return context.remember("numeric", lambda: [fact for fact in facts if _is_numeric(fact.conclusion)])


def _about(context: Context, leaf: Term) -> list[Theorem]:
    known = sign(context, leaf)
    found = [*facts_about(context, leaf), *([known.theorem] if known else [])]
    return [fact for fact in found if _is_numeric(fact.conclusion)]


def _around(context: Context, present: frozenset[Term]) -> Iterator[list[Theorem]]:
    """Ever larger sets of facts: about these leaves, then about those that a fact links with them."""
    for _ in range(RADIUS):
        if len(present) > MAX_LEAVES:
            return
        near = [fact for fact in _givens(context) if not leaves(fact.conclusion).isdisjoint(present)]
        near += [fact for leaf in ordered(present) for fact in _about(context, leaf)]
        yield [fact for fact in near if leaves(fact.conclusion) <= present]
        linked = present.union(*(leaves(fact.conclusion) for fact in near))
        if linked == present:
            return
        present = linked


def _hypotheses(context: Context, goal: Term) -> Iterator[list[Theorem]]:
    """The facts around the goal. A goal without variables follows from none, or from a clash around some given."""
    clashes = (leaves(fact.conclusion) for fact in _givens(context) if _is_elementary(fact.conclusion))
    for start in dict.fromkeys([leaves(goal), *(() if leaves(goal) else clashes)]):
        yield from _around(context, start)


def _new_workspace(tools: Toolbox) -> Workspace:
    """With a search of its own, which does not come back here."""
    own = by_calculus_first, by_calculus_later, by_calculus_of_roots
    others = [technique for technique in tools.techniques if technique.is_certified and technique.method not in own]
    return Workspace(Context(Search(replace(tools, techniques=others))), solve)


def _crossings(formulas: Sequence[Term], integers: Sequence[Term]) -> Iterator[Term]:
    """That an integer avoids each stretch on which the sides of an equation in it change order."""
    for n, equation in product(integers, formulas):
        if equation.op == "eq" and equation.free == {n}:
            values = [ball(equation.args[0], {n: arb(k)}) for k in range(-REACH, REACH)]
            changes = (k for k, (here, there) in enumerate(pairwise(values), -REACH) if here * there < 0)
            yield from (normal((n <= k) | (n >= k + 1)) for k in changes)


def _gaps(workspace: Workspace, formulas: list[Term], goal: Term, integers: Sequence[Term]) -> list[Term] | None:
    """That integers avoid the few stretches between whole numbers where the goal fails. None if it seems false."""
    gaps = list(_crossings([*formulas, negate(goal)], integers))
    while integers and len(gaps) <= MAX_GAPS:
        region = workspace.region([*formulas, *gaps])
        failures = [point for point in region.points(goal) if certain(negate(goal), {}, 0, point)]
        if not failures:
            break
        for point in failures:
            whole = {
                name: point[name].floor() if name in integers else point[name] for name in region.names | goal.free
            }
            if all(certain(formula, {}, 0, whole) for formula in [*formulas, negate(goal)]):
                return None
        name = min(integers, key=lambda name: max(abs(float(point.get(name, inf))) for point in failures))
        if name not in failures[0] or (below := failures[0][name].floor().unique_fmpz()) is None:
            return None
        gaps.append(normal((name <= int(below)) | (name >= int(below) + 1)))
    return gaps if len(gaps) <= MAX_GAPS else None


def _relaxed(workspace: Workspace, facts: Sequence[Theorem], goal: Term) -> Theorem | None:
    present = leaves(goal).union(*(leaves(fact.conclusion) for fact in facts))
    names: dict[Term, Term] = {}
    for leaf in ordered(present):
        if leaf.op != "variable" or leaf.sort != REAL:
            names[leaf] = workspace.name(names.values())
    formulas, relaxed = [normal(renamed(fact.conclusion, names)) for fact in facts], normal(renamed(goal, names))
    gaps = _gaps(workspace, formulas, relaxed, [name for leaf, name in names.items() if leaf.sort == INT])
    proof = None if gaps is None else workspace.prove(map(assume, [*formulas, *gaps]), relaxed)
    return proof and deduce(goal, [as_instance(proof, {name: leaf for leaf, name in names.items()}), *facts])


def _by_solver(context: Context, goal: Term, effort: int, elementary: bool) -> Theorem | None:
    """Only with the sets of hypotheses that make the claim `elementary`, or else algebraic."""
    workspace = context.root.remember("workspace", lambda: _new_workspace(context.root.search.tools))
    workspace.effort = effort
    with ctx.workprec(PRECISION):
        for facts in _hypotheses(context, goal):
            is_elementary = any(map(_is_elementary, [goal, *(fact.conclusion for fact in facts)]))
            if is_elementary == elementary and (proof := _relaxed(workspace, facts, normal(goal))):
                return proof
    return None


def by_calculus(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal is not FALSE and not comparison(goal):
        return None
    anywhere = context.remember("elementary", lambda: any(_is_elementary(f.conclusion) for f in _givens(context)))
    return _by_solver(context, goal, effort, elementary=True) if anywhere or _is_elementary(goal) else None


def _goes_first(context: Context, goal: Term) -> bool:
    """On a main goal in plain variables, the polynomial provers seldom do better, unless it has a whole power."""
    powers = (atom.args for atom in occurrences(goal, "pow") if atom.free)
    whole = any(n.sort == INT and n.free.isdisjoint(base.free) for base, n in powers)
    return context.search.depth == 1 and not whole and all(leaf.op == "variable" for leaf in leaves(goal))


def by_calculus_first(context: Context, goal: Term, effort: int) -> Theorem | None:
    return by_calculus(context, goal, effort) if comparison(goal) and _goes_first(context, goal) else None


def by_calculus_later(context: Context, goal: Term, effort: int) -> Theorem | None:
    return None if comparison(goal) and _goes_first(context, goal) else by_calculus(context, goal, effort)


def by_calculus_of_roots(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The same for algebraic goals that have roots, or few variables."""
    roots = any(map(root_degree, occurrences(goal, "pow")))
    if goal.op in ("le", "lt") and not _is_elementary(goal) and len(leaves(goal)) <= (4 if roots else 2):
        return _by_solver(context, goal, effort, elementary=False)
    return None
