"""A claim as sympy expressions, as a user of sympy would type it: rewritten on the way, and with no domain checks."""

from collections.abc import Iterator
from typing import Any

import sympy

from proofcheck.kernel.sorts import INT
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, fresh

from .encoding import Unsupported, cell, conjuncts, mentions, opened, rational, require_scalars

_QUANTIFIERS = ("forall_in", "forall_from")
_OPERATIONS = {
    **{op: getattr(sympy, op) for op in ("sqrt", "exp", "log", "floor", "ceiling")},
    **{op: getattr(sympy, op) for op in ("sin", "cos", "tanh", "cosh", "sinh", "sign", "factorial", "binomial")},
    **{op: getattr(sympy, op.title()) for op in ("add", "mul", "pow", "abs", "min", "max", "le", "lt", "eq")},
    **{op: getattr(sympy, op.title()) for op in ("and", "or", "not", "implies")},
    "neg": lambda x: -x,
    "div": lambda x, y: x / y,
    "if": lambda test, yes, no: sympy.Piecewise((yes, test), (no, True)),
    "pi": lambda: sympy.pi,
    "true": lambda: sympy.true,
    "false": lambda: sympy.false,
}

_BINDERS = {
    **dict.fromkeys(("sum", "series"), sympy.Sum),
    **dict.fromkeys(("integral", "integral_from"), sympy.Integral),
    "product": sympy.Product,
    "summable": lambda *series: sympy.Sum(*series).is_absolutely_convergent(),
}

Signs = dict[Term, str]  # for some names, "positive" or "nonnegative"


def _expression(term: Term, signs: Signs) -> Any:
    match term.op:
        case "number":
            return sympy.Rational(str(term.value))
        case "variable":
            assumptions = ["integer" if term.sort == INT else "real", signs.get(term, "real")]
            return sympy.Symbol(term.value[0], **dict.fromkeys(assumptions, True))
        case "apply" if (name := cell(term)[0]).op == "variable":
            return sympy.IndexedBase(name.value[0], real=True)[[_expression(i, signs) for i in cell(term)[1]]]
        case op if op in _BINDERS:
            index = fresh(f"index{term.depth}", term.args[0].value[1])
            low, high = [*(_expression(x, signs) for x in term.args[1:]), sympy.oo][:2]
            return _BINDERS[op](_expression(term.args[0](index), signs), (_expression(index, signs), low, high))
        case op if op in _OPERATIONS:
            return _OPERATIONS[op](*(_expression(arg, signs) for arg in term.args))
    raise Unsupported(term.op)


def _signs(given: list[Term]) -> Iterator[tuple[Term, str]]:
    for formula in given:
        match formula.op, formula.args:
            case "le" | "lt", (low, name) if name.op == "variable" and (least := rational(low)) is not None:
                if least >= 0:
                    yield name, "positive" if least or formula.op == "lt" else "nonnegative"


def translated(statement: Statement, *, signed: bool) -> tuple[list[Any], Any]:
    """The givens that sympy can state, and the conclusion. If `signed`, symbols carry the signs that givens state."""
    require_scalars(statement)
    given, show = [part for part in conjuncts(statement.given) if not mentions(part, *_QUANTIFIERS)], statement.show
    while show.op in _QUANTIFIERS:
        (index, show), (low, *high) = opened(show), show.args[1:]
        given += [low <= index, *(index <= end for end in high)]
    signs = dict(_signs(given)) if signed else {}
    return [_expression(part, signs) for part in given], _expression(show, signs)
