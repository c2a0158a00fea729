"""Quadratic forms of semidefinite matrices, at the vectors and matrices that a goal is about.

The normal form has multiplied compound vectors out. They are found again by completing squares.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement
from itertools import product as pairs

from ...kernel import polynomial as poly
from ...kernel.axioms import dot, grad, inner
from ...kernel.normal import components, expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import MATRIX, REAL, VECTOR
from ...kernel.terms import ONE, ORIGIN, ZERO, Term, equal, total
from ...kernel.theories.matrices import IDENTITY, eigenvector
from ...kernel.words import image, letters, product, transpose
from ..algebra.ring import Ring, common_factor
from ..engine import budget
from ..engine.derive import at
from ..engine.instances import consequences
from ..engine.monomials import coefficients, grouped
from ..engine.rows import Lemma
from ..engine.shapes import atoms, comparison, gap_of, mentions
from ..engine.spelled_out import is_about_all
from ..vectors.squares import nonnegative_square, positive_square
from .orders import bounds
from .reading import applied, between, has_matrix, parts_of, times_array, word_of
from .scene import Scene

MAX_ARRAYS = 16
MAX_PAIRED = 5  # arrays, in one form
ROUNDS = 3  # of instances that bring in the atoms of others
FORMS = ("inner", "trace", "eigenvalue")
SIZES = ("norm", "frobenius", "spectral_norm")


def _half(word: Sequence[Term]) -> int:
    """How many letters may go to one side: one more than half."""
    return min(len(word) // 2 + 1, len(word))


def _splits(atom: Term) -> Iterator[Term]:
    """What either side of a product becomes as letters move across."""
    if atom.op == "inner":
        for left, right in (atom.args, atom.args[::-1]):
            word, base = between(inner(left, right)), word_of(right)[1]
            yield from (applied(word[len(word) - count :], base) for count in range(_half(word) + 1))
    elif atom.op == "trace":
        word = letters(atom.args[0])
        yield IDENTITY
        for count in range(1, _half(word) + 1):
            for part in (product((word * 2)[i : i + count]) for i in range(len(word))):
                yield from (part, normal(transpose(part)))
    elif atom.op == "eigenvalue":
        yield eigenvector(*atom.args)


def _length(atom: Term) -> int:
    return sum(len(word_of(side)[0]) for side in atom.args) if atom.op != "eigenvalue" else 0


def _squares(entries: dict[tuple[Term, Term], Term], arrays: Sequence[Term]) -> Iterator[Term]:
    """The rows of a symmetric form, and of its Schur complements."""
    ring = Ring(atom for entry in entries.values() for atom in poly.atoms(expand(entry)))
    rows = {u: {v: ring.of(expand(entries[u, v])) if (u, v) in entries else ring.zero for v in arrays} for u in arrays}
    while rows := {u: row for u, row in rows.items() if any(row.values())}:
        for row in rows.values():
            if sum(map(bool, row.values())) > 1:
                factor = common_factor(row.values())
                yield total(*(ring.term(entry / factor) * v for v, entry in row.items() if entry))
        u = min((u for u in rows if rows[u][u]), key=lambda u: len(rows[u][u]), default=None)
        if u is None:
            return
        budget.check(20 * len(rows) ** 2)
        pivot = rows.pop(u)
        rows = {v: {w: pivot[u] * row[w] - row[u] * pivot[w] for w in row} for v, row in rows.items()}


def _primitive(array: Term) -> Term:
    return normal(as_term(poly.primitive(expand(array))[1], array.sort))


def _is_nonlinear(formula: Term) -> bool:
    """Whether it multiplies inner products or traces with each other, or takes a function of one."""
    if formula.op not in ("le", "lt", "eq"):
        return False
    products = grouped(expand(gap_of(formula)), lambda atom: bool(parts_of([atom], "inner", "trace")))
    return any(key and (len(key) > 1 or key[0][1] > 1 or key[0][0].op not in FORMS) for key in products)


class Forms:
    def __init__(self, scene: Scene, orders: Sequence[Theorem]) -> None:
        self.scene, self.rewrite, self.orders = scene, scene.rewrite, orders
        self.context = scene.context
        self.formulas = [scene.reduced.term, *(fact.conclusion for fact in scene.givens if comparison(fact.conclusion))]
        self.sizes = parts_of(self.formulas, "norm", "frobenius")
        self.links = [self.rewrite.reduce(square) for square in self._squares_to_come()]
        self.present = dict.fromkeys(parts_of([*self.formulas, *(link.term for link in self.links)], *FORMS))
        self.is_nonlinear = bool(parts_of(self.formulas, *SIZES)) or any(map(_is_nonlinear, self.formulas))
        self._needs_strictness = self.formulas[0].op in ("lt", "not") or mentions(self.formulas[0], "inv")
        self._longest = max([1, *map(_length, self.present)])
        self._compounds: dict[Term, list[Term]] = {}

    def _squares_to_come(self) -> Iterator[Term]:
        """The products that norms, and the classes of functions, will bring in."""
        yield from (atom for size in self.sizes for atom in atoms(size * size))
        used = parts_of(self.formulas[:1], "value", "grad")
        if any(has_matrix(atom) for atom in used):
            vectors = dict.fromkeys(v for atom in used for v in (*components(atom.args[1]), grad(*atom.args)))
            yield from (inner(u, v) for u, v in combinations_with_replacement(vectors, 2) if has_matrix(inner(u, v)))

    def _value(self, P: Term, u: Term, v: Term) -> Term:
        return self.rewrite(dot(u, times_array(P, v)))

    def _is_relevant(self, term: Term, is_plain: bool = False) -> bool:
        found = parts_of([term], *FORMS)
        is_short = all(_length(atom) <= self._longest + 1 for atom in found if atom.op == "trace")
        return is_short and any(atom in self.present and (is_plain or has_matrix(atom)) for atom in found)

    def arrays(self) -> list[Term]:
        found = (self.rewrite(array) for atom in list(self.present) for array in _splits(atom))
        return list(dict.fromkeys(base for array in found for base in components(array)))[:MAX_ARRAYS]

    def _compounds_for(self, word: Term, arrays: Sequence[Term]) -> list[Term]:
        """Of the form with this word in the middle, in the goal, under its functions, and in the givens."""
        if word not in self._compounds:
            found: list[Term] = []
            for sort in (VECTOR, MATRIX):
                chosen = [u for u in arrays if u.sort == sort and self._value(word, u, u) in self.present][:MAX_PAIRED]
                values = {(u, v): self._value(word, u, v) for u, v in combinations_with_replacement(chosen, 2)}
                for number in self._numbers() if len(chosen) > 1 else ():
                    entries = {}
                    for (u, v), value in values.items():
                        if value.op in FORMS and (c := coefficients(expand(number), value).get(1)):
                            entries[u, v] = entries[v, u] = as_term(c) / (1 if u is v else 2)
                    found += _squares(entries, chosen)
            self._compounds[word] = list(dict.fromkeys(map(_primitive, found)))[:MAX_PAIRED]
        return self._compounds[word]

    def _numbers(self) -> list[Term]:
        sums = (part for part in parts_of(self.formulas, "add") if part.sort == REAL)
        return [part for part in sums if any(atom.op in FORMS for atom in atoms(part))]

    def _places(self, P: Term, arrays: Sequence[Term]) -> list[Term]:
        """Where the form of P says something about the atoms present."""
        is_plain = P is IDENTITY
        plain = [u for u in arrays if self._is_relevant(self._value(P, u, u), is_plain)]
        if is_plain and IDENTITY in arrays and mentions(self.formulas[0], "dimension"):
            plain.append(IDENTITY)
        for word in components(P):
            if is_plain or word is not IDENTITY:
                self._compounds_for(word, arrays)
        compound = [*(size.args[0] for size in self.sizes), *(u for each in self._compounds.values() for u in each)]
        solved = [u for u in plain if u.op == "matrix_vector" and u.args[0].op == "matrix_inverse"]
        compound += [normal(u - v) for u, v in combinations(solved, 2) if u.args[1] is v.args[1] and not is_plain]
        return list(dict.fromkeys([*plain, *(u for u in compound if set(components(u)) <= set(plain))]))

    def _at(self, order: Theorem, u: Term) -> Theorem | None:
        context, [P] = self.context, order.conclusion.args
        if u.sort == MATRIX:
            return Lemma("trace_form")(context, P, u)
        is_strict = order.conclusion.op == "pd" and self._needs_strictness
        return (Lemma("pd_at")(context, P, u) if is_strict else None) or Lemma("psd_at")(context, P, u)

    def _meet(self, fact: Theorem) -> None:
        """Words do not grow, or each round would bring longer ones."""
        self.present |= {x: None for x in parts_of([fact.conclusion], *FORMS) if _length(x) <= self._longest}

    def _any_unit(self) -> list[Term]:
        """Orders between matrices also order their numbers."""
        return [] if has_matrix(self.formulas[0]) else [eigenvector(IDENTITY, ONE)]

    def _by_rounds(self) -> Iterator[Theorem]:
        done: set[tuple[Theorem, Term]] = set()
        for _ in range(ROUNDS):
            arrays, count = self.arrays() or self._any_unit(), len(self.present)
            for order in self.orders:
                places = self._places(order.conclusion.args[0], arrays) if self.present else arrays
                for u in (u for u in places if (order, u) not in done):
                    done.add((order, u))
                    if found := self._at(order, u):
                        self._meet(fact := self.rewrite.theorem(found))
                        yield fact
            if len(self.present) == count:
                return

    def _plain_squares(self, arrays: Sequence[Term]) -> Iterator[Theorem | None]:
        for u in self._places(IDENTITY, arrays):
            if u.sort == MATRIX:
                yield Lemma("frobenius_square")(self.context, u)
            elif has_matrix(u) or any(has_matrix(atom) for atom in self.present):
                nonzero = self.context.quick(~equal(u, ORIGIN)) if self._needs_strictness else None
                yield positive_square(self.context.extend(*filter(None, [nonzero])), u) or nonnegative_square(u)

    def _of_two_orders(self, arrays: Sequence[Term]) -> Iterator[Theorem | None]:
        """Traces of products of semidefinite matrices, and the square of a matrix that lies between two numbers."""
        matrices = [order.conclusion.args[0] for order in self.orders]
        for X in (X for X in arrays if X.sort == MATRIX and len(letters(X)) <= 1):
            for P, Q in combinations_with_replacement(matrices, 2):
                if sum(max(len(letters(word)) for word in components(M)) for M in (P, Q, X, X)) > self._longest:
                    continue
                value = self.rewrite(dot(X, product([P, X, Q])))
                longest = max(parts_of([value], "trace"), key=lambda atom: atom.size, default=None)
                if longest in self.present:
                    yield Lemma("trace_of_forms")(self.context, P, Q, X)
        for u in (u for u in arrays if u.op == "matrix_vector" and self.rewrite(inner(u, u)) in self.present):
            M, base = u.args
            lows, highs = bounds(M, self.orders)
            for v in [base, *(w for w in self._compounds.get(M, ()) if base in components(w))]:
                yield from (Lemma("between")(self.context, M, low, high, v) for low in lows or [ZERO] for high in highs)
                yield from (nonnegative_square(image(M, v) - low * v) for low in lows)

    def _kantorovich(self, arrays: Sequence[Term]) -> Iterator[Theorem | None]:
        for u in (u for u in arrays if u.op == "matrix_vector" and u.args[0].op == "matrix_inverse"):
            [M], v = u.args[0].args, u.args[1]
            if self._value(M, v, v) in self.present:
                yield from (Lemma("kantorovich")(self.context, M, *ends, v) for ends in pairs(*bounds(M, self.orders)))

    def _universal(self, arrays: Sequence[Term]) -> Iterator[Theorem]:
        """Givens that spell an order out."""
        for fact in self.context.facts("forall"):
            formula = fact.conclusion
            if is_about_all(formula) and has_matrix(formula) and not mentions(formula, "value"):
                compound = [u for M in parts_of([formula]) if M.sort == MATRIX for u in self._compounds_for(M, arrays)]
                for u in dict.fromkeys([*arrays, *compound, *(size.args[0] for size in self.sizes)]):
                    for found in consequences(self.context, at(fact, u), u) if u.sort == VECTOR else ():
                        if self._is_relevant(self.rewrite(found.conclusion)):
                            yield found

    def linear_facts(self, is_thorough: bool) -> list[Theorem]:
        found = self.scene.canonical(self._universal(self.arrays()))
        for fact in found:
            self._meet(fact)
        found += self._by_rounds()
        arrays = self.arrays()
        if is_thorough or mentions(self.formulas[0], "trace"):
            found += self.scene.canonical(self._of_two_orders(arrays))
        found += self.scene.canonical(self._plain_squares(arrays))
        return [*found, *self.equations()]

    def equations(self) -> list[Theorem]:
        return [link.equation for link in self.links if link.steps]

    def cauchy_schwarz(self) -> Iterator[Theorem | None]:
        arrays = self.arrays()
        if self.is_nonlinear:
            yield from self._kantorovich(arrays)
        own = set(parts_of([self.formulas[0], *(link.term for link in self.links)], *FORMS))
        for P in (IDENTITY, *(order.conclusion.args[0] for order in self.orders)):
            for u, v in combinations(self._places(P, arrays), 2):
                if u.sort != v.sort or not set(components(u)).isdisjoint(components(v)):
                    continue
                cross = {*parts_of([self._value(P, u, v)], *FORMS)}
                squares = {self._value(P, u, u), self._value(P, v, v)}
                if (cross <= self.present.keys() and not cross.isdisjoint(own)) if cross else squares <= own:
                    yield Lemma(f"weighted_cauchy_schwarz_{u.sort}")(self.context, P, u, v)
