"""A special case of a statement, without quantifiers over reals or vectors, which no point can be tried on.

Values that meet its givens give values that meet the original's, and likewise for breaking the conclusion.
"""

from itertools import count

from . import exact
from .definitions import DEFINITIONS, written_out
from .normal import mentions_binder, normal
from .operations import OPERATIONS
from .sorts import FUNCTION, INT, REAL, VECTOR
from .statement import Statement, defined
from .terms import ORIGIN, TRUE, Term, all_of, equal, make, rebuild, shift, subterms, variable


def _is_about_all(formula: Term) -> bool:
    return formula.op == "forall" and formula.args[0].value[1] in (REAL, VECTOR)


def _has_no_value(op: str) -> bool:
    return OPERATIONS[op].value is None and op not in exact.OPERATIONS


def _opened(show: Term, taken: set[str]) -> Term:
    """The conclusion at new variables, in place of those that it begins by quantifying."""
    if show.op == "implies":
        return make("implies", show.args[0], _opened(show.args[1], taken))
    if show.op in DEFINITIONS:
        return _opened_definition(show, taken)
    if not _is_about_all(show):
        return show
    stem, sort = show.args[0].value
    name = next(name for i in count() if (name := f"{stem}_{i}" if i else stem) not in taken)
    return _opened(show.args[0](variable(name, sort)), taken | {name})


def _opened_definition(show: Term, taken: set[str]) -> Term:
    """Its arguments must still be defined, also those that its meaning does not reach."""
    meaning = DEFINITIONS[show.op].meaning(*show.args)
    opened, partial = _opened(meaning, taken), [arg for arg in show.args if defined(arg) is not TRUE]
    if opened is meaning or any(arg.sort not in (INT, REAL, VECTOR) for arg in partial):
        return show
    return all_of(*(equal(arg, arg) for arg in partial), opened)


def _at_constants(given: Term, levels: dict[Term, Term]) -> Term:
    """That the given is defined and true, where each of these functions is constant at its level."""
    whole, read = written_out(all_of(defined(given), given), _has_no_value), dict[Term, Term]()
    for part in subterms(whole):
        result = rebuild(part, args := tuple(read[arg] for arg in part.args))
        match part.op if args and args[0] in levels else None:
            case "value":
                result = levels[args[0]]
            case "grad":
                result = ORIGIN
            case "convex" | "minimizer":
                result = TRUE
            case "smooth":
                result = args[1] >= 0
            case "strongly_convex":
                result = args[1] <= 0
        if _is_about_all(result) and not mentions_binder(body := normal(result.args[0].args[0])):
            result = shift(body, -1)
        read[part] = result
    return read[whole]


def special_case(statement: Statement) -> Statement:
    """A function that only the givens speak of, one of them for all vectors, becomes a number of the same name."""
    names = [name.value[0] for name in statement.variables]
    show = _opened(statement.show, set(names))
    general = [x for x in statement.given if any(map(_is_about_all, subterms(written_out(x, _has_no_value))))]
    if show is statement.show and not general:
        return statement
    levels = {
        name: variable(name.value[0])
        for name in statement.variables
        if name.sort == FUNCTION and names.count(name.value[0]) == 1 and name not in show.free
        if any(name in given.free for given in general)
    }
    givens = tuple(_at_constants(x, levels) if x in general or x.free & levels.keys() else x for x in statement.given)
    if any(given.free & levels.keys() for given in givens):
        return statement
    used = show.free.union(*(given.free for given in givens))
    unused = [x for name in statement.variables if (x := levels.get(name, name)) not in used]
    return Statement(givens, show, tuple(equal(name, name) for name in unused))  # which keeps them among its variables
