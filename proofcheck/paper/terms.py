"""A paper's formulas as kernel terms, with the kinds and the randomness that its text gives them."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from ..kernel import sorts as kernel_sorts
from ..kernel.sorts import BOOL, CONVEX, FIELD, FUNCTION, INT, OPERATOR, OUTCOME, REAL, SET, VECTOR, Sort
from ..kernel.terms import (
    DIMENSION,
    OMEGA,
    ONE,
    ORIGIN,
    TRUE,
    ZERO,
    Term,
    fresh,
    implies,
    make,
    ordered,
    substitute,
    variable,
)
from ..language import operations as ops
from ..language.elaboration import Elaborator, least
from ..language.errors import InputError
from ..language.latex.refusal import Refusal
from ..language.syntax import RELATIONS, Syntax
from . import matrices
from .forms import DRAWN, GRANTS, counters
from .kinds import MATRIX, NUMBER, OPAQUE, Key, Kinds, is_identity, key, symbols
from .parts import Parts
from .parts import head as name_of
from .reach import OutOfReach
from .structures import Structures

NORM = "norm_"  # how the names of the norms that are not Euclidean begin
_LOW_ORDER = re.compile(r"(?:^|, )(?:[pqrs]|alpha|0[\d.]*)(?:$| ,)|/|frac")  # of a norm: it may be less than one
# Where the kernel's operation does not apply, an unknown of this sort stands for it.
_STAND_INS = {"factorial": REAL} | dict.fromkeys(("member", "subgradient", "symmetric", "psd", "pd"), BOOL)
_GENERAL = variable("Norm", kernel_sorts.NORM)  # of plain bars
_MINUS_ONE = Syntax("neg", (Syntax("number", (), "1"),))
PLAIN, ANY, DUAL, SPECTRAL = (NORM + kind for kind in ("plain", "any", "dual", "op"))  # of matrices

Sides = dict[int, tuple[Syntax, Term, set[str]]]  # by `id`, each with its term and the letters that this hides


@dataclass(frozen=True)
class Signature:
    """What the names are in one part of a paper."""

    kinds: Kinds
    integers: Collection[Key]
    random: Collection[Key]
    dependence: Mapping[Key, frozenset[str]]  # the letters in a symbol's definition that its name does not show
    has_general_norm: bool
    has_other_dual: bool
    differentiable: Collection[Key]
    has_usual_maps: bool  # projections and proximal maps
    has_motion: bool  # so that a letter under an integral may vary and not show it
    defined_from: Mapping[Key, frozenset[Key]]
    structures: Structures


def _unknown_function(name: str, indices: Sequence[Term], args: Sequence[Term], image: Sort, is_random: bool) -> Term:
    sorts = [*[INT] * len(indices), *(REAL if arg.sort == INT else arg.sort for arg in args), *[OUTCOME] * is_random]
    sort = reduce(lambda later, earlier: (earlier, later), reversed(sorts), image)
    return ops.at_outcome(variable(name, sort)(*indices, *args))


def _fixed_indices(term: Term) -> list[Term]:
    """What is known by a random index, such as i_k, is known by the time k."""
    return [term] if OMEGA not in term.free and term.sort == INT else [x for x in ordered(term.free) if x.sort == INT]


class Terms(Elaborator):
    def __init__(self, signature: Signature, integers: Collection[Key] = (), sides: Sides | None = None) -> None:
        """A side stands in several links and facts. Those who read names alike can share their `sides`."""
        super().__init__()
        self._sides = {} if sides is None else sides
        self._signature, self._integers, self._structures = signature, integers, signature.structures
        self.is_typeset = True
        self.hidden: set[str] = set()  # the letters that the terms depend on and do not show

    def _sort(self, node: Syntax) -> Sort:
        if self._structures.squares is not None and self._is_matrix(node):
            if not (key(node) in self._structures.squares or is_identity(node)):
                raise OutOfReach("one of its matrices is not known to be square")
            return kernel_sorts.MATRIX
        if self._signature.kinds.of(node) != NUMBER:
            return VECTOR
        if key(node) in self._structures.arrays:
            raise OutOfReach("it uses a matrix or a vector where a number would stand")
        whole = (self._integers, self._signature.integers, self._structures.integers)
        return INT if any(key(node) in known for known in whole) else REAL

    def _is_matrix(self, node: Syntax) -> bool:
        return self._signature.kinds.of(node) == MATRIX

    def _is_random(self, node: Syntax) -> bool:
        return key(node) in self._signature.random

    def _hidden(self, node: Syntax) -> list[Term]:
        """The bound letters that a name depends on and does not show."""
        symbol = key(node) or ("", 0, False)
        letters = node.hidden | self._signature.dependence.get(symbol, frozenset())
        self.hidden |= letters - self.bound.keys()
        if not node.args:  # after y := x - g, a bound on y for all x is not about one y
            self.hidden |= {x[0] for x in self._signature.defined_from.get(symbol, ()) if x[1:] == (0, False)}
        return [self.bound[letter] for letter in sorted(letters & self.bound.keys())]

    def _cell(self, node: Syntax, args: Sequence[Term], image: Sort, is_random: bool) -> Term:
        """A name or an opaque term, at its indices and at these arguments."""
        if node.op == "name":
            text, inside = node.text, [*map(self.elaborate, node.args), *self._hidden(node)]
        else:
            text, inside = self._opaque_name(node)
            is_random = is_random or any(symbol in self._signature.random for symbol in symbols(node))
        indices = [term for term in inside if term.sort == INT]
        others = [term for term in inside if term.sort != INT]
        if image in (FUNCTION, CONVEX, SET, OPERATOR) and others:
            raise InputError(f"`{text}` has an index that is not an integer")
        return _unknown_function(text, indices, [*others, *args], image, is_random)

    def _opaque_name(self, node: Syntax) -> tuple[str, list[Term]]:
        """Its shape with the names filled in, and all in it that can vary."""
        first, *pieces = node.text.split("□")
        inside: list[Term] = []
        for part, piece in zip(node.args, pieces, strict=False):
            if part.op != "name":
                first += f"{part.text}{piece}"
            elif not part.args and (part.text in self.bound or (self._sort(part) == INT and len(part.text) == 1)):
                first, inside = f"{first}□{piece}", [*inside, self.elaborate(part)]
            else:
                self.hidden.add(part.text)
                first += part.text + "[□]" * len(part.args) + piece
                inside += [*map(self.elaborate, part.args), *self._hidden(part)]
        return first, inside

    def _named(self, node: Syntax) -> Term:
        if not node.args and node.text in self.bound:
            return self.bound[node.text]
        if is_identity(node) and self._is_matrix(node):
            return matrices.IDENTITY if self._structures.squares is None else make("identity")
        if not node.args and node.text == self._structures.dimension:
            return DIMENSION
        if key(node) in self._structures.coordinates:
            whole = self._named(Syntax("name", node.args[:-1], node.text))
            return ops.FUNCTIONS["coordinate"](whole, self.elaborate(node.args[-1]))
        return self._cell(node, (), self._sort(node), self._is_random(node))

    def _map(self, call: Syntax) -> Term:
        """What is applied, as a function or an operator."""
        sort: Sort = FUNCTION if self._signature.kinds.of(call) == NUMBER else OPERATOR
        is_kinked = key(call) in self._structures.convex and not self._is_random(call)
        return self._cell(call.args[0], (), CONVEX if is_kinked else sort, self._is_random(call))

    def _call(self, head: Syntax, arguments: Sequence[Syntax]) -> Term:
        call, args = Syntax("call", (head, *arguments)), [*map(self.elaborate, arguments)]
        image, is_random = self._sort(call), self._is_random(call)
        if not args and key(call) in self._structures.sets and not is_random:
            return self._cell(head, (), SET, False)
        if not args and key(call) in self._structures.convex:
            return self._map(call)
        if image == REAL and [arg.sort for arg in args] == [VECTOR] and head.op == "name":
            return ops.applied(self._map(call), *args)
        if all(arg.sort == INT for arg in args) and head.op == "name":
            inside = [*map(self.elaborate, head.args), *self._hidden(head), *args]
            return _unknown_function(f"{head.text}_at", inside, (), image, is_random)
        return self._cell(head, args, image, is_random)

    def _opaque(self, label: str, args: Sequence[Term], sort: Sort, refusal: Exception) -> Term:
        match label, args:
            case "transpose", (only,) if only.sort == VECTOR:
                return matrices.transposed(only)
        return _unknown_function(f"{label}_", (), args, sort, False)

    def _limit(self, node: Syntax) -> Term:
        """The size of a set is a whole number, though we take it for any."""
        value = self.elaborate(node)
        return make("floor", value) if value.sort == REAL else value

    def _mean(self, op: str, args: Sequence[Term]) -> Term:
        if OMEGA not in args[0].free:
            raise InputError("nothing under this expectation was found to be random")
        return super()._mean(op, args)

    def _reach_of_mean(self, node: Syntax, random: list[int]) -> int:
        return random[-1]

    def _term(self, node: Syntax) -> Term:
        if node.meaning is not None and self._may_mean(node.meaning):
            with suppress(InputError):
                return self.elaborate(node.meaning)
        if node.op == "pow" and self._structures.squares is None and self._is_matrix(node.args[0]):
            if node.args[1].text == "2":
                return matrices.times(*[self.elaborate(node.args[0])] * 2)
            if node.args[1] == _MINUS_ONE:
                return matrices.INVERSE(self.elaborate(node.args[0]))
        return super()._term(node)

    def _hides(self, node: Syntax, letter: str) -> bool:
        """Whether a name in it is defined from this letter, and does not show it."""
        return any((letter, 0, False) in self._signature.defined_from.get(x, ()) for x in symbols(node))

    def _may_mean(self, meaning: Syntax) -> bool:
        """Whether the paper says enough for it, if also the kinds agree."""
        signature = self._signature
        if meaning.op == "binder":
            letter, body = meaning.args[0].text, meaning.args[2]
            return (letter, 0, False) in symbols(body) and not (signature.has_motion or self._hides(body, letter))
        if meaning.text in ("prox", "project"):
            return signature.has_usual_maps
        if meaning.text == "kl":
            return bool(self._structures.simplices)
        is_on_matrices = meaning.text in ("det", "trace", "diag", "lambda_min", "lambda_max")
        return self._structures.squares is not None if is_on_matrices else meaning.text in ("binomial", "sum")

    def _function(self, name: str, args: list[Term]) -> Term:
        if name == "filtration" and args[0].op == "apply" and args[0].args[0].op == "variable":
            return ops.is_filtration(args[0].args[0])
        if name == "filtration":
            raise InputError("this is no sequence of sigma-algebras")
        try:
            return super()._function(name, args)
        except InputError:
            if name not in _STAND_INS:
                raise
            return _unknown_function(f"{name}_", (), args, _STAND_INS[name], False)

    def _arrays(self, arrays: Sequence[tuple[str, Term, Syntax]]) -> Term:
        """Unless matrices are the kernel's, each product of two is an unknown, grouped from the right."""
        if self._structures.squares is not None:
            return super()._arrays(arrays)
        values = [matrices.row(value) if shape == "row" else value for shape, value, _ in arrays]
        result, last = values[-1], arrays[-1][0]
        for (shape, *_), value in zip(arrays[-2::-1], values[-2::-1], strict=True):
            if shape == last == "vector":
                result = _unknown_function("entrywise_", (), [value, result], VECTOR, False)
            else:
                result = (matrices.applied if last == "vector" else matrices.times)(value, result)
        return result

    def _in_set(self, value: Term, among: Syntax) -> Term:
        if key(among) in self._structures.simplices and value.sort == VECTOR:
            return make("simplex", value)
        return self._function("member", [value, self.elaborate(among)])

    def _class(self, kind: str, subject: Syntax, rest: Sequence[Term]) -> Term:
        if kind in GRANTS:
            if key(subject) not in self._structures.sets | self._structures.simplices:
                raise InputError("the set is not known to be of this kind here")
            return TRUE
        function = self._map(subject)
        return TRUE if (kind, function.sort) == ("convex", CONVEX) else ops.operation(kind, function, *rest)

    def _least(self, point: Term, letter: str, value: Syntax, condition: Syntax) -> Term:
        """Said of all points, it gives a first-order condition. So it is said of the paper's own, if that may fail."""
        if point.sort not in (REAL, VECTOR):
            raise InputError("this argmin is not over numbers or vectors")
        with self.binding({letter: point.sort}) as [name]:
            inside, test = self.elaborate(value), ops.statement(self.elaborate(condition))
        parts = {
            x for x in symbols(value) | symbols(condition) if x[0] == letter and x[1]
        } - self._structures.coordinates
        has_coordinates = any(
            key(x) in parts and x.args[-1].text in ("i", "j") for x in (*value.walk(), *condition.walk())
        )
        if name not in inside.free or has_coordinates or self._hides(value, letter):
            raise InputError("it is unclear how this depends on the letter below the argmin")
        smooth = {symbol[0] for symbol in self._signature.differentiable}
        with_gradients = (x for x in Parts().add(inside).written if x.op == "value" and name in x.free)
        if all(name_of(x) in smooth for x in with_gradients):
            whole = least(point, name, inside, test)
            return whole.args[-1] if whole.op == "and" else whole
        bound = implies(test, substitute(inside, {name: point}) <= inside)
        return substitute(bound, {name: variable(letter, name.sort)})

    def _typeset(self, node: Syntax) -> Term:
        read = self.elaborate
        match node.op, node.args:
            case "event", _ if node.text == DRAWN:
                raise OutOfReach("this kind of statement is not checked")
            case op, _ if op in OPAQUE:
                return self._cell(node, (), BOOL if op == "event" else self._sort(node), self._is_random(node))
            case "gradient", (head, *arguments):
                args, is_random = [*map(read, arguments)], self._is_random(Syntax("call", node.args))
                if [arg.sort for arg in args] == [VECTOR] and self._sort(Syntax("call", node.args)) == REAL:
                    return make("grad", self._cell(head, (), FUNCTION, is_random), *args)
                return self._cell(
                    Syntax("name", head.args, f"grad_{head.text}", None, head.hidden), args, VECTOR, is_random
                )
            case "field", (known, *_):
                text, inside = self._opaque_name(known)
                named = (x for term in inside for x in ordered(term.free))
                fixed = [index for term in inside for index in _fixed_indices(term)]
                return _unknown_function(
                    " ".join([text, *(x.value[0] for x in named if x.sort != INT and x is not OMEGA)]),
                    fixed,
                    (),
                    FIELD,
                    False,
                )
            case "class", (function, *rest):
                return self._class(node.text, function, [*map(read, rest)])
            case "in_set", (value, among):
                return self._in_set(read(value), among)
            case "least", (point, Syntax("argmin", (letter, value, condition))):
                return self._least(read(point), letter.text, value, condition)
            case "matrix_order", _ if self._structures.squares is None:
                raise OutOfReach("its matrices are not known to be square, and of one size")
            case "perpendicular", _:
                raise OutOfReach("this sign may mean orthogonal or independent")
            case "entry", (array, place):
                entry = Syntax("unknown", place.args, f"entry {place.text}")
                return self._cell(entry, [read(array)], self._sort(node), False)
            case "set_sum", (letter, body, members):
                return self._set_sum(letter.text, body, members)
            case "norm", (operand, *_):
                return self._norm(node, operand, ())
            case "member", (_, bounds):
                if node.text == "int" and read(node.args[0]).sort != INT:
                    raise InputError("this says that a number is whole")
                return read(bounds)
        return super()._typeset(node)

    def _set_sum(self, letter: str, body: Syntax, members: Syntax) -> Term:
        text, inside = self._opaque_name(members)
        is_random = any(symbol in self._signature.random for symbol in symbols(members))
        size, position = _unknown_function(f"size of {text}", inside, (), INT, is_random), fresh(letter, INT)
        sort = INT if letter in ("i", "j", "k", *counters(body)) else self._sort(Syntax("name", (), letter))
        member = _unknown_function(f"member of {text}", [*inside, position], (), sort, is_random)
        with self.binding({letter: sort}):
            self.bound[letter] = member
            return ops.over_range("sum", position, self.elaborate(body), ONE, size)

    def _norm(self, node: Syntax, operand: Syntax, order: Sequence[Term]) -> Term:
        value, is_matrix = self.elaborate(operand), self._is_matrix(operand)
        value = ORIGIN if value is ZERO else value
        is_plain = node.text == "2" or (node.text == "" and not self._signature.has_general_norm)
        if value.sort == VECTOR and (node.text == "F" or (is_plain and not is_matrix)):
            return make("norm", value)
        if value.sort == kernel_sorts.MATRIX and node.text in ("F", "2", "op"):
            return ops.operation("frobenius" if node.text == "F" else "norm", value)
        if weight := self._weight(node):
            image = matrices.applied(weight, value) if weight.sort == VECTOR else ops.operation("@", weight, value)
            return make("sqrt", make("inner", value, image))
        if value.sort != VECTOR or _LOW_ORDER.search(node.text):  # which may be no norm
            subscript = node.args[1] if node.args[1:] else Syntax("unknown", (), node.text)
            return self._cell(Syntax("unknown", subscript.args, f"size {subscript.text}"), [value], REAL, False)
        if not is_matrix and node.text in ("1", "oo"):
            return make(NORM + node.text, value)
        if not is_matrix and (not node.text or (node.text == "dual" and not self._signature.has_other_dual)):
            return make("dual_norm" if node.text else "general_norm", value, _GENERAL)
        if node.text in ("", "2", "op", "dual", "1", "oo"):
            names = {"": ANY if self._signature.has_general_norm else PLAIN, "2": SPECTRAL}
            return _unknown_function(names.get(node.text, NORM + node.text), (), [value], REAL, False)
        kind = node.args[1]
        return self._cell(Syntax("unknown", kind.args, NORM + kind.text.removeprefix("norm_")), [value], REAL, False)

    def _weight(self, norm: Syntax) -> Term | None:
        """The matrix in the subscript of a norm of a vector."""
        is_weighted = (
            len(norm.args) > 2 and self._is_matrix(norm.args[2]) and self._signature.kinds.of(norm.args[0]) == "vector"
        )
        return self.elaborate(norm.args[2]) if is_weighted else None

    def statement(self, node: Syntax) -> Term:
        """Raises `InputError` if it cannot be typed."""
        try:
            for side in node.args if node.op in RELATIONS else ():
                self._recall(side)
            return ops.statement(ops.within_limits(self.elaborate(node)))
        except Refusal as refusal:
            raise InputError(refusal.cause) from None

    def _recall(self, side: Syntax) -> None:
        if id(side) not in self._sides:
            alone = Terms(self._signature, self._integers)
            self._sides[id(side)] = side, alone.elaborate(side), alone.hidden
        _, term, hidden = self._sides[id(side)]
        self._done[id(side)] = side, term
        self.hidden |= hidden
