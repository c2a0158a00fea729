"""Connectives, equality, quantifiers and maps, with induction, iteration and countable choice over the integers."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..axioms import binder, every, every_from, iterate, some
from ..evaluation import Bound, Evaluator, Value, of_values
from ..exact import Undecided
from ..printing import AND, ATOM, NOT, OR, RELATION, SUM, Printer, Text, kind, spelled
from ..sorts import BOOL, FIELD, INT, MATRIX, REAL, VECTOR, Sort, alike, fits, is_random, join, takes
from ..terms import EVENTS, FALSE, OMEGA, ONE, TRUE, ZERO, Term, equal, implies, make, subterms
from ..theory import Row, Theory

theory = Theory("logic")


def _connective(show: Printer, term: Term) -> Text:
    return f" {term.op} ".join(show.at(part, NOT) for part in term.args), AND if term.op == "and" else OR


def relation(show: Printer, sign: str, left: Term, right: Term) -> Text:
    return f"{show.at(left, SUM)} {sign} {show.at(right, SUM)}", RELATION


def _negation(show: Printer, term: Term) -> Text:
    [p] = term.args
    return relation(show, "!=", *p.args) if p.op == "eq" else (f"not {show.at(p, SUM)}", NOT)


def _connected(at: Evaluator, term: Term, bound: Bound) -> Any:
    return at.connect(term.op, (at.value(part, bound) for part in term.args))


def _implied(at: Evaluator, term: Term, bound: Bound) -> Any:
    truths = (at.value(part, bound) for part in term.args)
    return at.connect("or", (truth if i else at.negate(truth) for i, truth in enumerate(truths)))


theory.constant(TRUE, value=lambda *_: True, written=spelled("True"))
theory.constant(FALSE, value=lambda *_: False, written=spelled("False"))
theory.operation("and", alike(BOOL), value=_connected, written=_connective, is_borel=True)
theory.operation("or", alike(BOOL), value=_connected, written=_connective, is_borel=True)
theory.operation(
    "not", takes(BOOL, gives=BOOL), value=of_values(lambda at, p: at.negate(p)), written=_negation, is_borel=True
)
theory.operation("implies", takes(BOOL, BOOL, gives=BOOL), value=_implied)


def compare_fields(at: Evaluator, term: Term, bound: Bound) -> bool:
    """Whether one partition equals another, or for `subfield` is at least as coarse."""
    coarse, fine = term.args
    # All events are more than any finite partition, so they can only stand on the larger side.
    if any(EVENTS in list(subterms(x)) for x in (term.args if term.op == "eq" else [coarse])):
        raise Undecided("the field of all events is not finite")
    pairs = set(zip(at.value(coarse, bound), at.value(fine, bound), strict=True))
    return all(len(pairs) == len(set(at.value(x, bound))) for x in ([fine, coarse] if term.op == "eq" else [fine]))


def _are_equal(at: Evaluator, term: Term, bound: Bound) -> Any:
    x, y = term.args
    if x.sort == FIELD:
        return compare_fields(at, term, bound)
    if x.sort not in (INT, REAL, VECTOR, MATRIX):
        raise Undecided("eq has no truth value at a point")
    return at.equal(at.value(x, bound), at.value(y, bound))


theory.operation(
    "eq",
    lambda sorts: BOOL if len(sorts) == 2 and join(sorts) not in (None, BOOL) else None,
    value=_are_equal,
    written=lambda show, term: relation(show, "==", *term.args),
    is_borel=True,
)


def _branch(at: Evaluator, term: Term, bound: Bound) -> Any:
    test, yes, no = (partial(at.value, arg, bound) for arg in term.args)
    return at.choose(test(), yes, no)


def _cases(show: Printer, term: Term) -> Text:
    test, yes, no = term.args
    if yes is ONE and no is ZERO:
        return f"indicator({show(test)})", ATOM
    return f"Piecewise(({show(yes)}, {show(test)}), ({show(no)}, True))", ATOM


theory.operation(
    "if",
    lambda sorts: join(sorts[1:]) if len(sorts) == 3 and sorts[0] == BOOL != join(sorts[1:]) else None,
    value=_branch,
    written=_cases,
    called=("indicator", "Piecewise"),
    is_borel=True,
)


def _application(sorts: tuple[Sort, ...]) -> Sort | None:
    match sorts:
        case [(domain, image), argument] if fits(argument, domain):
            return image
    return None


def _iteration(sorts: tuple[Sort, ...]) -> Sort | None:
    match sorts:
        case [start, ("int", (state, following)), "int"] if fits(start, state) and fits(following, state):
            return state
    return None


theory.operation("apply", _application)  # evaluation and printing take a variable with all its indices at once
theory.operation("iterate", _iteration)


def _quantifier(sorts: tuple[Sort, ...]) -> Sort | None:
    match sorts:
        case [(_, "bool")]:
            return BOOL
    return None


def _at_all_integers(at: Evaluator, term: Term, bound: Bound) -> Any:
    if term.args[0].value[1] != INT:
        raise Undecided("forall has no truth value at a point")
    return at.endless(term, bound)


def _over_a_kind(show: Printer, term: Term) -> Text:
    [body] = term.args
    name, inside = show.open(body)
    # Otherwise it would read as one value for all outcomes. The index from which on something holds does not.
    is_start = body.args[0].op == "forall_from" and body.args[0].args[1].op == "bound"
    may_vary = term.op == "exists" and OMEGA in body.free and not is_start
    where = "_at_this_outcome" if may_vary or (is_random(body.sort[0]) and show.is_at_outcome(body)) else ""
    return f"{term.op}{where}({inside}, ({name}, {kind(body.sort[0])}))", ATOM


def over_a_range(word: str, value: Value) -> Row:
    """A binder of the integers from its second argument to its third, or on without end."""

    def written(show: Printer, term: Term) -> Text:
        body, low, *high = term.args
        name, inside = show.open(body)
        return f"{word}({inside}, ({name}, {show(low)}, {show.listed(high) or 'oo'}))", ATOM

    return Row(value=value, written=written, called=(word,), is_binder=True)


def at_each(at: Evaluator, term: Term, bound: Bound) -> Any:
    """That a formula holds throughout a finite range, or at every outcome."""
    return at.connect("every", at.each(term.args[0], at.domain(term, bound), bound))


theory.operation("forall", _quantifier, value=_at_all_integers, written=_over_a_kind, is_binder=True)
theory.operation("exists", _quantifier, written=_over_a_kind, is_binder=True)
theory.operation("forall_in", takes((INT, BOOL), INT, INT, gives=BOOL), **over_a_range("forall", at_each))
theory.operation("forall_from", takes((INT, BOOL), INT, gives=BOOL), **over_a_range("forall", _at_all_integers))


_AXIOMS: dict[str, Callable[..., Term]] = {
    "substitution": lambda left, right, context: implies(equal(left, right) & context(left), context(right)),
    "if": lambda p, yes, no: (
        implies(p, equal(make("if", p, yes, no), yes)) & implies(~p, equal(make("if", p, yes, no), no))
    ),
    "induction": lambda P, m: implies(P(m) & every_from(lambda t: implies(P(t), P(t + 1)), m), every_from(P, m)),
    "choice": lambda Q: implies(
        every(lambda s: some(Q(s))), binder("exists", (INT, INT))(lambda pick: every(lambda s: Q(s, pick(s))))
    ),
    "iterate_start": lambda start, step, n: implies(n <= 0, equal(iterate(start, step, n), start)),
    "iterate_step": lambda start, step, n: implies(
        n >= 0, equal(iterate(start, step, n + 1), step(n, iterate(start, step, n)))
    ),
}
theory.axioms(_AXIOMS)
