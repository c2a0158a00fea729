"""The statements of one claim, whose names have the kinds that it declares."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import partial, reduce
from typing import TYPE_CHECKING

from ..kernel.printing import kind
from ..kernel.sorts import CALLED, INT, MATRIX, REAL, VECTOR, Sort
from ..kernel.terms import Term, subterms, variable
from . import operations as ops
from .arrays import by_coordinates
from .definitions import Definition, Head, read_head
from .elaboration import Elaborator, sort_of
from .errors import InputError, LimitError, located, suggestion
from .latex.refusal import Refusal
from .plain import BUILT_IN, RESERVED, read_plain
from .syntax import Syntax
from .tokens import spelled

MAX_STATEMENTS = 5_000  # definitions, givens and steps in one claim
MAX_WRITTEN = 5_000_000  # characters in all of them, with definitions written out

if TYPE_CHECKING:
    from .latex.claims import ClaimLatex


def declaration(name: str, kind: object) -> tuple[str, Sort]:
    if (name := spelled(name)) in RESERVED or not name.isidentifier():
        raise InputError(f"{name!r} cannot be the name of a variable")
    return name, sort_of(kind)


class Reader(Elaborator):
    def __init__(self, let: Mapping[str, object], texts: Iterable[str] = ()) -> None:
        super().__init__()
        self._texts = tuple(texts)  # all that the claim says: its LaTeX follows the use of names in the rest
        self.declared = dict(map(declaration, let, let.values()))
        self._kinds = {spelled(name): str(declared) for name, declared in let.items()}
        if len(self.declared) < len(let):
            raise InputError("a name is declared twice, in two spellings")
        filtrations = [name for name, declared in self._kinds.items() if declared == "filtration"]
        # The givens that declarations make.
        self.implied = tuple(ops.is_filtration(variable(name, self.declared[name])) for name in filtrations)
        self._indices = dict.fromkeys(filtrations, 1)
        self._defined: dict[str, Definition] = {}
        self._latex: ClaimLatex | None = None
        self._mentioned: dict[str, Head] = {}  # the variables in definitions, each with the first that has it
        self._count = self._length = 0  # of what has been read

    @property
    def latex(self) -> "ClaimLatex":
        from .document.inline import undecorated  # most claims never need these
        from .latex.claims import ClaimLatex

        self._latex = self._latex or ClaimLatex(self._texts, self._kinds, undecorated)
        return self._latex

    def term(self, text: str) -> Term:
        parameters = {name: kind(parameter.sort) for name, parameter in self.bound.items()}
        with located(None):
            self.is_typeset = text.lstrip().startswith("$")
            if not self.is_typeset:
                return self.elaborate(read_plain(text, self._kinds | parameters, self._defined))
            defined = {name: definition.kind for name, definition in self._defined.items()}
            with self.latex.reading(text, defined, parameters) as tree:
                return self.elaborate(tree)

    def statement(self, text: str) -> Term:
        return self._counted(ops.whole_statement(self.term(text)))

    def scoped(self, text: str, sorts: Mapping[str, Sort]) -> tuple[tuple[Term, ...], Term]:
        """New variables for some names, and the term in which they are bound."""
        with self.binding(sorts) as parameters:
            return parameters, self.term(text)

    def by_name(self) -> "Reader":
        """A reader that leaves definitions as their names, for printing."""
        reader = copy(self)
        reader._defined = {name: definition.unexpanded() for name, definition in self._defined.items()}
        return reader

    def define(self, left: str, right: str) -> Definition:
        """Let a name stand for an expression in all that is read later."""
        head = read_head(left)
        if {head.name, *head.parameters} & RESERVED or head.name in self.declared or head.name in self._defined:
            raise InputError("this name is already taken; a defined name needs no entry in `let`")
        if head.arguments and head.name in BUILT_IN:
            raise InputError(f"`{head.name}` is a built-in function")
        sorts = {name: INT if name in head.indices else self.declared.get(name, REAL) for name in head.parameters}
        if not set(sorts.values()) <= {INT, REAL, VECTOR, MATRIX}:
            raise InputError("a parameter is an integer, a real number, a vector or a matrix")
        parameters, body = self.scoped(right, sorts)
        self._defined[head.name] = definition = Definition(head, parameters, self._counted(ops.within_limits(body)))
        for name in definition.names:
            self._mentioned.setdefault(name, head)
        if user := self._mentioned.get(head.name):
            raise InputError(f"{user} uses `{head.name}`, but a definition can only use earlier ones")
        return definition

    def _counted(self, term: Term) -> Term:
        self._count, self._length = self._count + 1, self._length + _length(term)
        if self._count > MAX_STATEMENTS:
            raise LimitError(f"a claim is limited to {MAX_STATEMENTS:,} definitions, givens and steps")
        if self._length > MAX_WRITTEN:
            raise LimitError(f"written out, this claim has more than {MAX_WRITTEN:,} characters")
        return term

    def _written_out(self, head: Syntax, arguments: Sequence[Syntax] = ()) -> Term:
        name, definition = head.text, self._defined[head.text]
        for captured in sorted(definition.names & self.bound.keys()):
            fix = f"make it a parameter, as in {name}[{captured}], or rename one"
            raise InputError(f"`{name}` mentions `{captured}`, which is bound here; {fix}")
        return definition.at([*map(self.elaborate, head.args)], [*map(self.elaborate, arguments)])

    def _is_defined(self, name: str) -> bool:
        return name in self._defined and name not in self.bound

    def _sort(self, name: str) -> Sort | None:
        return self.bound[name].sort if name in self.bound else self.declared.get(name)

    def _counter(self, name: str) -> str:
        if self.declared.get(name, INT) != INT:
            fix = f"rename it, or for all real values write forall(implies(...), ({name}, real))"
            raise InputError(f"`{name}` is declared {self._kinds[name]}, but a range is one of integers; {fix}")
        return name

    def _product(self, factors: Sequence[Syntax]) -> Term:
        """A capital or a bold letter beside a vector is a matrix, unless the claim shows that it is a number."""
        doubtful = [name for factor in factors for name in _operands(factor) if name in self.latex.doubtful]
        if doubtful and len(factors) > 1:
            operands = (x for x in factors if x.op not in ("dot", "over"))
            values = (self.elaborate(x.args[0] if x.op in ("transpose", "raised_T") else x) for x in operands)
            bold = [name for name in doubtful if self.latex.doubtful[name]]
            if len(bold) > 1 or any(value.sort in (VECTOR, MATRIX) for value in values):
                fix = f'declare it in `let`, as {doubtful[0]} = "matrix", "operator" or "real"'
                raise InputError(f"`{doubtful[0]}` could be a matrix, an operator or a number; {fix}")
        return super()._product(factors)

    def _is_transpose(self, raised: Syntax) -> bool:
        if self._sort("T") is not None:
            raise Refusal(raised.at, r"this could be a transpose or a power; write ^\top, or M**T in plain notation")
        return True

    def _of_vectors(self, op: str, args: Sequence[Term], error: InputError) -> Term:
        """Single bars may be meant as the length."""
        if not self.is_typeset or op == "abs":
            raise error
        return by_coordinates(op, *args)

    def _added(self, terms: Sequence[Term]) -> Term:
        """A number is added to each coordinate of a root, a square or the like."""
        is_shifted = any(x.op == "vector" for x in terms) and any(x.sort in (INT, REAL) for x in terms)
        return by_coordinates("add", *terms) if is_shifted and self.is_typeset else super()._added(terms)

    def _term(self, node: Syntax) -> Term:
        if self.is_typeset and (node.op, node.text) == ("function", "sqrt") and node.args[0].op == "add":
            terms = [*map(self.elaborate, node.args[0].args)]
            if any(x.sort == VECTOR for x in terms):
                return by_coordinates("sqrt", by_coordinates("add", *terms))
        return super()._term(node)

    def _function(self, name: str, args: list[Term]) -> Term:
        if self.is_typeset and name in ("min", "max") and any(arg.sort == VECTOR for arg in args):
            return reduce(partial(by_coordinates, name), args)
        return super()._function(name, args)

    def _named(self, node: Syntax) -> Term:
        name, sort = node.text, self._sort(node.text)
        if self._is_defined(name):
            return self._written_out(node)
        if node.args:
            return self._cell(name, sort, [*map(self.elaborate, node.args)])
        if name == "e" and sort is None:
            raise InputError("`e` is ambiguous: write exp(1) for Euler's number, or declare e in `let`")
        if sort and ops.is_sequence(sort):
            raise InputError(f"`{name}` is a sequence and needs an index, as in {name}[t]")
        return ops.at_outcome(self.bound.get(name) or variable(name, sort or REAL))

    def _cell(self, name: str, sort: Sort | None, indices: list[Term]) -> Term:
        if sort is None or not ops.is_sequence(sort):
            fix = f'declare it in `let`, as {name} = "seq" or "vector_seq"'
            if name in ("E", "P") or sort == "vector":
                fix = f"write coordinate({name}, i), or {fix}" if sort == "vector" else f"write {name}(...)"
            raise InputError(f"`{name}` has an index but is not a sequence; {fix}")
        expected = 1 if name in self.bound else self._indices.setdefault(name, len(indices))
        if len(indices) != expected:
            raise InputError(f"`{name}` has {len(indices)} indices here and {expected} elsewhere")
        return ops.cell(self.bound.get(name) or variable(name, ops.with_indices(sort, expected)), *indices)

    def _call(self, head: Syntax, arguments: Sequence[Syntax]) -> Term:
        name, sort = head.text, self._sort(head.text)
        if self._is_defined(name):
            return self._written_out(head, arguments)
        if head.args or sort in CALLED:
            return ops.applied(self._named(head), *map(self.elaborate, arguments))
        if sort is not None:
            fix = f"index it as {name}[...]" if ops.is_sequence(sort) else f"write {name}*(...) for a product"
            fix = f"write {name} @ (...)" if kind(sort) in ("matrix", "random_matrix") else fix
            raise InputError(f"`{name}` is declared {kind(sort)}, so it cannot be called; {fix}")
        close = suggestion(name, BUILT_IN) if len(name) > 2 else ""
        fix = close or f'; write {name}*(...) for a product, or declare it in `let`, as {name} = "function"'
        raise InputError(f"`{name}` is not a known function{fix}")


def _operands(node: Syntax) -> list[str]:
    """The names that a factor is made of by sums, products and powers."""
    if node.op in ("add", "neg", "product", "pow"):
        return [name for part in node.args[: 1 if node.op == "pow" else None] for name in _operands(part)]
    return [node.text] if node.op == "name" else []


def _length(term: Term) -> int:
    """Roughly how many characters a term has when it is written out."""
    lengths: dict[Term, int] = {}
    for part in subterms(term):
        own = part.value.height_bits() // 3 if part.op == "number" else len(str(part.value[0])) if part.value else 0
        lengths[part] = 1 + own + sum(lengths[arg] for arg in part.args)
    return lengths[term]


def parse(text: str, let: Mapping[str, str] | None = None) -> Term:
    """A statement or an expression. `let` gives the kind of each name that is not a real number."""
    return Reader(let or {}).term(text)
