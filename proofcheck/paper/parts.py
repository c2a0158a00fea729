"""The parts of a term by which a step and a fact are compared, also those under sums and means."""

from dataclasses import dataclass, field
from functools import lru_cache

from ..kernel.normal import difference, expand, normal
from ..kernel.polynomial import Polynomial
from ..kernel.sorts import FOLDS, INT, MATRIX, OUTCOME, REAL, VECTOR
from ..kernel.terms import OMEGA, Term, bind, make, rebuild, subterms, variable

MEANS = ("expectation", "conditional")
OVER_OUTCOMES = (*MEANS, "probability", "measurable", "almost_surely")
NORMS = ("norm", "general_norm", "dual_norm", "norm_1", "norm_oo", "frobenius", "spectral_norm")

Ranges = dict[Term, tuple[Term, Term]]  # of the variables that stand for bound ones, outermost first


def application(term: Term) -> tuple[Term, list[Term]] | None:
    """The name that is applied, and its indices and arguments."""
    args: list[Term] = []
    if term.op in ("value", "grad", "convex_value"):
        term, args = term.args[0], [term.args[1]]
    while term.op == "apply":
        term, args = term.args[0], [term.args[1], *args]
    return (term, [arg for arg in args if arg.sort != OUTCOME]) if term.op == "variable" else None


def head(cell: Term) -> str:
    found = application(cell)
    return str(found[0].value[0]) if found else ""


def name_in(cell: Term) -> Term | None:
    """Unlike its head, this tells g_t from g_{i,t}."""
    found = application(cell)
    return found[0] if found else None


def offset(index: Term) -> int:
    """The number in t + 1."""
    return int(expand(index).get((), 0))


@lru_cache(maxsize=20_000)
def has_mean(term: Term) -> bool:
    return term.op in (*MEANS, "probability") or any(map(has_mean, term.args))


def is_parameter(term: Term) -> bool:
    """Whether it is a number that depends on no vector."""
    if "parameter" not in term.memo:
        term.memo["parameter"] = term.sort in (INT, REAL) and all(
            part.sort not in (VECTOR, MATRIX) for part in subterms(term)
        )
    return bool(term.memo["parameter"])


@dataclass
class Parts:
    """Sums over one range have the same variable, in whichever term they stand."""

    ranges: Ranges = field(default_factory=dict)
    cells: dict[Term, None] = field(default_factory=dict)  # variables, cells and applications, in normal form
    written: dict[Term, None] = field(default_factory=dict)  # all subterms, as they stand
    _indices: dict[Term, Term] = field(default_factory=dict)

    def add(self, term: Term, enclosing: tuple[Term, ...] = ()) -> "Parts":
        if term in self.written or term is OMEGA:
            return self
        self.written[term] = None
        inside = term.args
        if applied := application(term):
            if term.sort != INT or term.args:
                self.cells[normal(term)] = None
            inside = tuple(applied[1])
        elif term.args and term.args[0].op == "lambda":
            body, *rest = term.args
            name = OMEGA if body.sort[0] == OUTCOME else self._index(body, tuple(map(normal, rest)), enclosing)
            self._indices[term] = name
            self.add(body(name), enclosing if name is OMEGA else (*enclosing, name))
            inside = tuple(rest)
        for part in inside:
            self.add(part, enclosing)
        return self

    def index_of(self, fold: Term) -> Term:
        """The variable that stands for the index of a sum that has been added."""
        return self._indices[fold]

    def _index(self, body: Term, ends: tuple[Term, ...], enclosing: tuple[Term, ...]) -> Term:
        label = "".join(end.order.hex()[:6] for end in ends) + "+" * sum(self.ranges.get(x) == ends for x in enclosing)
        name = variable(f"i#{label}", body.sort[0])
        if len(ends) == 2:
            self.ranges.setdefault(name, (ends[0], ends[1]))
        return name


@lru_cache(maxsize=20_000)
def cells(term: Term) -> frozenset[Term]:
    return frozenset(Parts().add(term).cells)


def is_linear(term: Term) -> bool:
    """Whether a mean can be moved inside its outermost operation."""
    random = [part for part in term.args if OMEGA in part.free]
    if term.op in ("div", "sum"):
        return random == [term.args[0]]
    return term.op == "add" or (term.op in ("neg", "mul") and len(random) == 1)


def closed(formula: Term, ranges: Ranges) -> Term:
    """The formula for all values of the variables in it that stand for bound ones."""
    for name, (low, high) in reversed(ranges.items()):
        formula = bind("forall_in", name, formula, low, high) if name in formula.free else formula
    return formula


@lru_cache(maxsize=20_000)
def pointwise(term: Term) -> Term:
    """With each mean replaced by what it averages. Means are linear, so this shows what cancels."""
    if not term.args:
        return term
    if term.op in MEANS:
        return pointwise(term.args[0](OMEGA))
    if term.op in FOLDS:
        name = variable(f"{term.args[0].value[0]}#{term.depth}", INT)
        return bind(term.op, name, pointwise(term.args[0](name)), *term.args[1:])
    return term if term.args[0].op == "lambda" else rebuild(term, tuple(map(pointwise, term.args)))


@lru_cache(maxsize=20_000)
def quantities(comparison: Term) -> frozenset[tuple[Term, ...]]:
    """The monomials that do not cancel between its sides, without their constant factors and their sums."""

    def of(p: Polynomial) -> set[tuple[Term, ...]]:
        found: set[tuple[Term, ...]] = set()
        for monomial in p:
            sums = [atom for atom, _ in monomial if atom.op == "sum"]
            if len(sums) == 1:
                found |= of(expand(sums[0].args[0](variable(f"#{sums[0].depth}", INT))))
            else:
                atoms = [atom for atom, count in monomial for _ in range(count)]
                found.add(tuple(_unindexed(atom) for atom in atoms if not is_parameter(atom) or OMEGA in atom.free))
        return found

    is_comparison = comparison.op in ("le", "lt", "eq")
    return frozenset(of(difference(*map(pointwise, comparison.args))) - {()} if is_comparison else ())


@lru_cache(maxsize=20_000)
def _unindexed(term: Term) -> Term:
    """With one letter for all that run in a sum."""
    if term.op == "variable":
        return variable("#", INT) if term.sort == INT and "#" in term.value[0] else term
    is_compound = term.args and not term.reach and term.args[0].op != "lambda"
    return normal(rebuild(term, tuple(map(_unindexed, term.args)))) if is_compound else term


def _gaps(formula: Term) -> set[Term]:
    """A comparison up to its strictness, its direction and a constant factor."""
    while formula.op == "implies":
        formula = formula.args[1]
    if formula.op == "and":
        return set().union(*map(_gaps, formula.args))
    if formula.op in ("le", "lt", "eq") and formula.args[0].sort in (REAL, INT):
        return {normal(make("le", *formula.args)), normal(make("le", *formula.args[::-1]))}
    return {normal(formula)}


def is_restated(goal: Term, fact: Term) -> bool:
    """Whether the fact compares the very things that the step does."""
    return not _gaps(goal).isdisjoint(_gaps(fact))
