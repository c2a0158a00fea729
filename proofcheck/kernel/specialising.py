"""A special case of a statement, with a new variable for each witness that a counterexample needs.

Values that meet its givens meet the original's, and values that break its conclusion break the original's.
"""

from itertools import count

from .definitions import DEFINITIONS
from .operations import OPERATIONS
from .sorts import INT, MATRIX, REAL, VECTOR
from .statement import Statement, defined
from .terms import TRUE, Term, all_of, bind, equal, fresh, make, variable

_NAMED = (REAL, VECTOR, MATRIX)


def _at_new_name(body: Term, taken: set[str]) -> Term:
    label, sort = body.value
    stem = label if label not in ("", "t") else "v" if sort == VECTOR else "c"
    taken.add(name := next(name for i in count() if (name := f"{stem}_{i}" if i else stem) not in taken))
    return body(variable(name, sort))


def _instance(formula: Term, taken: set[str]) -> Term:
    """What the formula says of some new variables, where it speaks of all values."""
    match formula.op, formula.args:
        case "forall", (body,) if body.value[1] in _NAMED:
            return _instance(_at_new_name(body, taken), taken)
        case "implies", (premise, conclusion):
            return make("implies", premise, _instance(conclusion, taken))
        case "and" | "or", parts:  # a part stays whole if it guards a later one
            guards = [any(defined(later) is not TRUE for later in parts[i + 1 :]) for i in range(len(parts))]
            return make(
                formula.op, *(x if kept else _instance(x, taken) for x, kept in zip(parts, guards, strict=True))
            )
        case "forall_in", (body, *ends):
            name = fresh(*body.value)
            return formula if (x := _instance(body(name), taken)) is body(name) else bind("forall_in", name, x, *ends)
        case op, args if op in DEFINITIONS and not OPERATIONS[op].domain and all(arg.op != "lambda" for arg in args):
            # Its arguments must still be defined, also those that its meaning does not reach.
            meaning, partial = DEFINITIONS[op].meaning(*args), [arg for arg in args if defined(arg) is not TRUE]
            if all(arg.sort in (INT, *_NAMED) for arg in partial) and (x := _instance(meaning, taken)) is not meaning:
                return all_of(*(equal(arg, arg) for arg in partial), x)
    return formula


def _witnessed(given: Term, taken: set[str]) -> Term:
    """What the given says of some new variables, where it says that values exist."""
    match given.op, given.args:
        case "exists", (body,) if body.value[1] in _NAMED:
            return _witnessed(_at_new_name(body, taken), taken)
        case "not", (formula,) if defined(formula) is TRUE:
            return ~_instance(formula, taken)
        case "and", parts:
            return make("and", *(_witnessed(part, taken) for part in parts))
    return given


def special_case(statement: Statement) -> Statement:
    taken = {name.value[0] for name in statement.variables}
    show = _instance(statement.show, taken)
    givens = tuple(_witnessed(given, taken) for given in statement.given)
    if show is statement.show and givens == statement.given:
        return statement
    used = show.free.union(*(given.free for given in givens))
    unused = [name for name in statement.variables if name not in used]
    return Statement(givens, show, tuple(equal(name, name) for name in unused))  # which keeps them among its variables
