"""Terms in the notation of claim files. Replay shows this text as what was proved, so it must be faithful."""

import itertools
import re
from collections.abc import Callable, Iterable
from unicodedata import category

from flint import fmpq

from .errors import LimitError
from .operations import OPERATIONS
from .sorts import (
    CALLED,
    CONVEX,
    FIELD,
    FUNCTION,
    INT,
    MATRIX,
    NORM,
    OPERATOR,
    OUTCOME,
    REAL,
    REAL_FUNCTION,
    SET,
    VECTOR,
    Sort,
)
from .statement import CONDITIONALLY, Statement
from .terms import OMEGA, Term, fresh, ordered, shift, subterms

MAX_SIZE = 1_000_000  # operations in one printed term

KINDS: dict[str, Sort] = {
    "real": REAL,
    "int": INT,
    "vector": VECTOR,
    "function": FUNCTION,
    "seq": (INT, REAL),
    "int_seq": (INT, INT),
    "vector_seq": (INT, VECTOR),
    "function_seq": (INT, FUNCTION),
    "random": (OUTCOME, REAL),
    "random_vector": (OUTCOME, VECTOR),
    "random_seq": (INT, (OUTCOME, REAL)),
    "random_vector_seq": (INT, (OUTCOME, VECTOR)),
    "field_seq": (INT, FIELD),
    "norm": NORM,
}
_WITH_SEQUENCES: dict[str, Sort] = {
    **{"set": SET, "convex_function": CONVEX, "operator": OPERATOR, "real_function": REAL_FUNCTION},
    **{"matrix": MATRIX, "random_matrix": (OUTCOME, MATRIX), "random_int": (OUTCOME, INT)},
}
KINDS |= _WITH_SEQUENCES | {f"{name}_seq": (INT, sort) for name, sort in _WITH_SEQUENCES.items()}

# How tightly each form binds.
LAMBDA, OR, AND, NOT, RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(10)

_KEYWORDS = frozenset({"True", "False", "pi", "oo", "and", "or", "not"})
_LETTERS: dict[Sort, str] = {INT: "tsijk", VECTOR: "uvz", OUTCOME: "w"}
_BRACKETS: dict[Sort, str] = {INT: "[{}]", OUTCOME: ".at({})"}

Text = tuple[str, int]  # with how tightly it binds
Form = Callable[["Printer", Term], Text | None]  # of an operation, as its theory gives it. None is a plain call


def kind(sort: Sort) -> str:
    """A sort by the name that `let` gives it."""
    if isinstance(sort, str):
        return sort
    return next((name for name, known in KINDS.items() if known == sort), f"({kind(sort[0])} -> {kind(sort[1])})")


def _declared_kind(sort: Sort) -> str:
    """A sequence is declared alike for any number of indices."""
    return _declared_kind(sort[1]) if sort[0] == INT == sort[1][0] else kind(sort)


def _number(value: fmpq) -> Text:
    size, written = abs(value), str(abs(value))
    level = ATOM if value.q == 1 else PRODUCT
    places = int(value.q.bit_length())
    if value.q == 1 and written.endswith("0" * 16):
        digits = written.rstrip("0")
        written = f"{digits}e{len(written) - len(digits)}"
    if value.q >= 100 and (scaled := size * 10**places).q == 1:
        digits = str(scaled).rstrip("0")
        places -= len(str(scaled)) - len(digits)
        padded = digits.zfill(places + 1)
        decimal = f"{digits}e-{places}" if places > len(digits) + 3 else f"{padded[:-places]}.{padded[-places:]}"
        if len(decimal) <= len(written):
            written, level = decimal, ATOM
    return (f"-{written}", min(level, SIGN)) if value < 0 else (written, level)


def is_turned(formula: Term) -> bool:
    """Whether a comparison, or the one that is negated, is printed from its last side: 1 <= x as x >= 1."""
    comparison = formula.args[0] if formula.op == "not" else formula
    return comparison.op in ("le", "lt") and comparison.args[0].op == "number" != comparison.args[1].op


def _is_plain(name: str) -> bool:
    """Whether it can only be taken for a name, as x² and ½ could not."""
    has_signs = any(category(c) in ("Lm", "Nl", "No") for c in name.rstrip("₀₁₂₃₄₅₆₇₈₉") or name)
    return re.fullmatch(r"[^\W\d]\w*", name) is not None and not has_signs and name not in _KEYWORDS


class Printer:
    """Prints terms that share their free variables. No two variables in scope get the same name."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.names: dict[Term, str] = {}
        self._terms, self._taken = list(terms), set[str]()
        self._scope: list[str | None] = []  # the bound names, innermost last. An outcome may go without one
        self._texts: dict[tuple[Term | str | None, ...], Text] = {}  # of a term in a scope
        free = ordered(frozenset().union(*(term.free for term in self._terms)))
        for name in sorted(free, key=lambda name: "#" in name.value[0]):
            self._name(name)

    def __call__(self, term: Term) -> str:
        if term.size > MAX_SIZE:
            raise LimitError("a term is too large to write out")
        return self.at(term, LAMBDA)

    def _name(self, variable: Term) -> str:
        if self.is_unnamed(variable):
            return "outcome()"
        if variable.op == "bound":
            return str(self._scope[-1 - variable.value[0]])
        if variable not in self.names:
            self.names[variable] = self._new_name(*variable.value)
        return self.names[variable]

    def _new_name(self, label: str, sort: Sort) -> str:
        if stem := label.partition("#")[0]:
            choices = [stem if _is_plain(stem) and not self._reads_as_operation(stem, sort) else ascii(stem)]
        else:
            choices = list(_LETTERS.get(sort, "xyzc"))
        numbered = (f"{choices[0]}_{count}" for count in itertools.count(1))
        self._taken.add(name := next(name for name in itertools.chain(choices, numbered) if name not in self._taken))
        return name

    def is_unnamed(self, term: Term) -> bool:
        """Whether it is the outcome at which random quantities are read."""
        return term is OMEGA or (term.op == "bound" and self._scope[-1 - term.value[0]] is None)

    def is_at_outcome(self, term: Term) -> bool:
        return OMEGA in term.free or any(self._scope[-1 - index] is None for index, _ in term.loose)

    def _reads_as_operation(self, name: str, sort: Sort) -> bool:
        """Whether a variable is called with round brackets, as is an operation of the same name beside it."""
        is_called = sort in CALLED or (isinstance(sort, tuple) and sort[0] not in _BRACKETS)
        return is_called and any(
            name in OPERATIONS[x.op].called for x in subterms(*self._terms) if x.args and x.op != "lambda"
        )

    def at(self, term: Term, level: int) -> str:
        """In brackets, unless it binds at least so tightly."""
        if (key := (term, *self._scope)) not in self._texts:
            self._texts[key] = self._text(term)
        written, own = self._texts[key]
        return written if own >= level else f"({written})"

    def listed(self, terms: Iterable[Term]) -> str:
        return ", ".join(map(self, terms))

    def body(self, function: Term, name: str | None) -> str:
        self._scope.append(name)
        written = self(function.args[0])
        self._scope.pop()
        return written

    def open(self, *functions: Term) -> tuple[str, ...]:
        """A name for the argument of some lambdas, and the value of each there."""
        name = self._new_name(*functions[0].value)
        bodies = [self.body(function, name) for function in functions]
        self._taken.remove(name)
        return name, *bodies

    def _text(self, term: Term) -> Text:
        match term.op, term.args:
            case "number", _:
                return _number(term.value)
            case "lambda", _:
                name, body = self.open(term)
                return f"({name}, {kind(term.sort[0])}) -> {body}", LAMBDA
            case _ if term.sort[0] == OUTCOME:  # a bare X would read as its value
                return self._text(Term("lambda", (shift(term, 1)(Term("bound", (), (0, OUTCOME))),), ("", OUTCOME)))
            case "variable" | "bound", _:
                return self._name(term), ATOM
            case "apply", _:
                return self._application(term), ATOM
        row = OPERATIONS[term.op]
        return (row.written and row.written(self, term)) or (f"{row.called[0]}({self.listed(term.args)})", ATOM)

    def _application(self, term: Term) -> str:
        arguments: list[tuple[Sort, Term]] = []  # with the sort that is taken, as an integer can stand for a real
        while term.op == "apply":
            term, arguments = term.args[0], [(term.args[0].sort[0], term.args[1]), *arguments]
        written = f"{term.op}({self.listed(term.args)})" if term.args else self._name(term)
        if self.is_unnamed(arguments[-1][1]):
            arguments.pop()
        for form, group in itertools.groupby(arguments, lambda argument: _BRACKETS.get(argument[0], "({})")):
            written += form.format(self.listed([value for _, value in group]))
        return written


def spelled(word: str) -> Form:
    return lambda *_: (word, ATOM)


def text(term: Term) -> str:
    """One term. A variable whose binder lies outside it is called bound0, bound1 and so on."""
    if term.loose:
        sorts = dict(term.loose)
        arguments = [fresh(f"bound{index}", sorts.get(index, INT)) for index in range(max(sorts) + 1)]
        for argument in arguments:
            term = Term("lambda", (term,), ("", argument.sort))
        term = term(*reversed(arguments))
    return Printer([term])(term)


def statement_lines(statement: Statement) -> list[str]:
    """A whole statement: its variables, its givens, what it takes to be finite, and its conclusion."""
    show = Printer(statement.formulas)
    kinds: dict[str, list[str]] = {}
    for name in sorted(statement.variables, key=show.names.__getitem__):
        kinds.setdefault(_declared_kind(name.sort), []).append(show.names[name])
    declared = "; ".join(f"{', '.join(names)}: {sort}" for sort, names in sorted(kinds.items()))
    return [
        *([f"for all {declared}"] if declared else []),
        *(f"given   {show(formula)}" for formula in statement.given),
        *(f"given   finite {means} in {show(formula)}" for formula in statement.finite if (means := _means(formula))),
        f"show    {show(statement.show)}",
    ]


def _means(formula: Term) -> str:
    if formula.op == CONDITIONALLY:
        return "conditional expectations"
    return "expectations" if any(part.op == "expectation" for part in subterms(formula)) else ""
