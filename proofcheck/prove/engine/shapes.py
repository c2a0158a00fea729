"""Reading normal formulas and terms."""

from collections.abc import Iterator

from flint import fmpq

from ...kernel import polynomial as poly
from ...kernel.normal import expand, normal
from ...kernel.polynomial import Polynomial
from ...kernel.sorts import INT, REAL, VECTOR, Sort
from ...kernel.terms import Term, equal, make, subterms
from .scope import memoised

_ARITHMETIC = {"add", "mul", "pow", "inv", "number", "origin", "variable", "bound", "apply", "lambda"}


def comparison(formula: Term) -> tuple[str, Polynomial] | None:
    """A normal comparison of numbers as (kind, p): 0 <= p is "le", 0 < p "lt", 0 == p "eq" and 0 != p "ne"."""
    if formula.op in ("le", "lt"):
        return formula.op, expand(formula.args[1])
    kind, equation = ("ne", formula.args[0]) if formula.op == "not" else ("eq", formula)
    if equation.op == "eq" and equation.args[0].sort in (INT, REAL):
        return kind, expand(equation.args[0])
    return None


def gap_of(formula: Term) -> Term:
    """What a normal inequality or equation compares with zero."""
    return formula.args[0 if formula.op == "eq" else 1]


def relation(kind: str, term: Term) -> Term:
    """The inverse of `comparison`, not normalised."""
    return ~equal(0, term) if kind == "ne" else make(kind, 0, term)


def as_relation(formula: Term) -> Term:
    """A normal inequality or equation, turned so that it stands for the polynomial that `comparison` gives."""
    return relation("eq", formula.args[0]) if formula.op == "eq" else formula


def opposite(kind: str, term: Term) -> Term:
    """The negation of `relation(kind, term)`, again as a relation."""
    return relation({"le": "lt", "lt": "le", "eq": "ne", "ne": "eq"}[kind], -term if kind in ("le", "lt") else term)


def is_vector_equation(formula: Term) -> bool:
    return formula.op == "eq" and formula.args[0].sort == VECTOR


def bound_sort(formula: Term) -> Sort:
    """That of the variable of a quantified formula."""
    sort: Sort = formula.args[0].value[1]
    return sort


def is_universal(formula: Term, sort: Sort) -> bool:
    return formula.op == "forall" and bound_sort(formula) == sort


def is_existential(formula: Term, sort: Sort) -> bool:
    return formula.op == "exists" and bound_sort(formula) == sort


def parts(op: str, formula: Term) -> tuple[Term, ...]:
    """The arguments of an `and` or an `or`; any other formula is its own only part."""
    return formula.args if formula.op == op else (formula,)


def literals(formula: Term) -> Iterator[Term]:
    if formula.op in ("and", "or"):
        for part in formula.args:
            yield from literals(part)
    else:
        yield formula


def atoms(term: Term) -> list[Term]:
    """The outermost atoms of a number, a vector, or the comparisons in a formula."""
    found: list[Term] | None = term.memo.get("atoms")
    if found is None:
        if term.sort in (INT, REAL, VECTOR):
            found = poly.atoms(expand(term))
        else:
            sides = (
                side
                for literal in literals(normal(term))
                if literal.op in ("le", "lt", "eq", "not")
                for side in (literal.args[0] if literal.op == "not" else literal).args
                if side.sort in (INT, REAL, VECTOR)
            )
            found = list(dict.fromkeys(atom for side in sides for atom in atoms(side)))
        term.memo["atoms"] = found
    return found


def whole_subterms(term: Term) -> list[Term]:
    """The subterms that mention no variable bound outside them, arguments first."""
    found: list[Term] | None = term.memo.get("whole")
    if found is None:
        found = term.memo["whole"] = [part for part in subterms(term) if not part.loose]
    return found


def occurrences(term: Term, *ops: str) -> list[Term]:
    return [part for part in whole_subterms(term) if part.op in ops]


def _all_operations(term: Term) -> frozenset[str]:
    found: frozenset[str] | None = term.memo.get("operations")
    if found is None:
        found = frozenset([term.op])
        for below in map(_all_operations, term.args):
            found = below if found <= below else found | below  # most terms share the set of an argument
        term.memo["operations"] = found
    return found


def mentions(term: Term, op: str) -> bool:
    """Whether the operation occurs anywhere in the term, under binders too."""
    return op in _all_operations(term)


def operations(term: Term) -> frozenset[str]:
    """Those that occur in the term, under binders too, apart from the arithmetic that the normal form rearranges."""
    return _all_operations(term) - _ARITHMETIC


def root_degree(atom: Term) -> int | None:
    """n, if the atom is an n-th root."""
    if atom.op == "pow" and atom.args[1].op == "number" and atom.args[1].value.p == 1:
        return int(atom.args[1].value.q)
    return None


def constant(term: Term) -> fmpq | None:
    return poly.constant_value(expand(term))


@memoised(50_000)
def is_index_comparison(formula: Term) -> bool:
    """Whether the formula compares integers only, as the guard of a range does."""
    return comparison(formula) is not None and all(atom.sort == INT for atom in atoms(formula))
