"""Statements about matrices, reduced to vectors and then to numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...kernel.axioms import inner, norm
from ...kernel.normal import components, expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem, assume, definition, generalise
from ...kernel.sorts import INT, MATRIX, VECTOR
from ...kernel.terms import FALSE, ONE, ORIGIN, Term, equal, make, ordered
from ...kernel.theories.matrices import det, pd, symmetric
from ...kernel.words import image, transpose
from ..engine import budget, scope
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, at, axiom, conclude, under
from ..engine.linear import linear
from ..engine.monomials import grouped, slope
from ..engine.rows import Lemma
from ..engine.shapes import atoms, comparison, gap_of, parts
from ..logic.induction import by_induction
from ..logic.ranges import Attempt
from ..sums.laws import by_row
from ..sums.polynomials import constant_slope
from ..vectors.norms import unsquare
from .forms import FORMS, SIZES, Forms
from .means import mean_forms
from .orders import by_structure, orders
from .potentials import by_geometric_decay, by_grown_trace, by_potential
from .reading import ARRAYS, has_matrix, parts_of, weights, word_of
from .rewriting import Rewriter, solved_for
from .scalars import inequalities, signs
from .scene import Scene, is_treated
from .spectra import over_eigenvectors, without_square
from .stretches import stretches

MAX_SIDE_CONDITION = 400  # size
MAX_NESTED = 7  # side conditions


@dataclass(frozen=True)
class _Solver:
    effort: int | None  # None for a side condition
    is_at_eigenvector: bool = False

    @property
    def is_thorough(self) -> bool:
        return self.effort is not None

    def __call__(self, context: Context, goal: Term) -> Theorem | None:
        goal = normal(goal)
        if found := context.lookup(goal):
            return found
        if goal.op in ("psd", "pd") and (found := by_structure(context, goal)):
            return found
        if not self.is_thorough and (found := self._determinant(context, goal)):
            return found
        for recalls in (False, True):
            scene = Scene(context, goal, recalls, is_brief=not self.is_thorough)
            if proof := self._in(scene):
                return context.keep(scene.reduced.backwards(proof))
            if not scene.rewrite.has_passed_over:
                break
        return None

    def _finish(self, context: Context, goal: Term) -> Theorem | None:
        return context.quick(goal) if self.effort is None else context.prove(goal, self.effort)

    def _in(self, scene: Scene) -> Theorem | None:
        context, goal = scene.context, scene.reduced.term
        if found := context.lookup(goal) or next((fact for fact in scene.givens if fact.conclusion is goal), None):
            return found
        if goal.op in ("psd", "pd"):
            return (goal is not scene.goal and by_structure(context, goal)) or self._definite(context, goal)
        if goal.op == "eq" and goal.args[0].sort in ARRAYS:
            return self._vanishing(context, goal)
        if goal.op == "not" and goal.args[0].op == "eq" and goal.args[0].args[0].sort == VECTOR:
            return _nonzero_image(context, goal)
        if found := self._determinant(context, goal):
            return found
        return self._comparison(scene) if comparison(goal) or goal is FALSE else None

    def _determinant(self, context: Context, goal: Term) -> Theorem | None:
        """Its sign, from that of the matrix."""
        if [atom.op for atom in atoms(goal)] != ["det"]:
            return None
        [M] = atoms(goal)[0].args
        attempt: Attempt = self if self.is_thorough else Context.quick
        for name, sign in (("det_nonnegative", det(M) >= 0), ("det_positive", det(M) > 0)):
            if linear(goal, [assume(sign)]) and (found := by_row(context, name, [M], attempt)):
                return linear(goal, [found])
        return self._regular(context, goal, M) if goal.op == "not" and self.is_thorough else None

    def _regular(self, context: Context, goal: Term, M: Term) -> Theorem | None:
        """That the determinant is not zero."""
        for N in parts_of(context.known, "matrix_inverse"):
            is_near = normal(make("spectral_norm", N)) in context.by_atom and N.args[0] in components(M)
            if is_near and (found := by_row(context, "regular_nearby", (*N.args, normal(M - N.args[0])), self._finish)):
                return found
        for name in ("regular_by_form", "regular_by_gram"):
            if (found := by_row(context, name, [M], self)) and found.conclusion is goal:
                return found
        return None

    def _definite(self, context: Context, goal: Term) -> Theorem | None:
        [M] = goal.args
        roots = [c * R for R, c in weights(M).items() if R.op == "matrix_root" and context.quick(c > 0)]
        if goal.op == "psd" and self.is_thorough and len(roots) == 1 and len(weights(M)) > 2:
            squaring = partial(by_row, context, "order_from_squares", (normal(roots[0] - M), normal(roots[0])), self)
            if found := budget.within(budget.remaining() / 2, squaring):
                return found
        z = context.variable(("form", M), VECTOR, "z")
        form, is_strict = inner(z, image(M, z)), goal.op == "pd"
        even = self(context, symmetric(M))
        each = even and (self(context.assume(~equal(z, ORIGIN)), form > 0) if is_strict else self(context, form >= 0))
        if not (even and each):
            return None
        each = conclude(equal(z, ORIGIN) | (form > 0), under(each, ~equal(z, ORIGIN))) if is_strict else each
        return conclude(goal, definition(goal.op, M), even, generalise(each, z))

    def _vanishing(self, context: Context, goal: Term) -> Theorem | None:
        gap = goal.args[0]
        if gap.sort == VECTOR:
            return self._orthogonal(context, gap) if self.is_thorough else None
        for atom, c in weights(gap).items() if self.is_thorough else ():
            values = (*atom.args, normal(atom - gap / c)) if atom.op == "matrix_root" and c.op == "number" else ()
            if values and (found := by_row(context, "root_is_unique", values, self)):
                return found
        z = context.variable(("argument", gap), VECTOR, "z")
        each = self._orthogonal(context, normal(image(gap, z)))
        return each and conclude(goal, axiom("matrix_extensional", gap), generalise(each, z))

    def _orthogonal(self, context: Context, gap: Term) -> Theorem | None:
        """That a vector is zero, as it is orthogonal to all. An inverse in front of it is first taken away."""
        fronts = [word[0] for base in components(gap) if (word := word_of(base)[0])]
        inverted = (letter.args[0] for letter in fronts if letter.op == "matrix_inverse")
        M = max(inverted, key=lambda M: M.size, default=None)
        y = context.variable(("direction", gap), VECTOR, "y")
        for front in (M, None) if M and self.is_thorough else (None,):
            moved = normal(image(front, gap)) if front else gap
            if each := self(context, equal(inner(moved, y), 0)):
                flat = at(generalise(each, y), moved) if y in each.conclusion.free else each
                short = combine(inner(moved, moved) <= 0, flat)
                zero = conclude(equal(moved, ORIGIN), axiom("inner_definite", moved), short)
                if found := Lemma("injective")(context.extend(zero), front, gap) if front else zero:
                    return found
        return None

    def _comparison(self, scene: Scene) -> Theorem | None:
        """Reductions to a simpler goal come first, and then ever more facts."""
        if self.is_thorough and not self.is_at_eigenvector:
            task = scene.context, scene.reduced.term
            for share, attempt in (
                (0.8, partial(by_potential, *task, self)),
                (0.8, partial(by_grown_trace, *task, self)),
                (0.25, partial(self._by_stretches, scene)),
                (0.7, partial(self._by_extreme, *task)),
                (0.5, partial(self._by_means, scene)),
                (0.7, partial(self._by_squaring, *task)),
                (0.6, partial(self._spectrally, scene)),
            ):
                if found := budget.within(share * budget.remaining(), attempt):
                    return found
        return self._by_forms(scene)

    def _spectrally(self, scene: Scene) -> Theorem | None:
        goal, at_one = scene.reduced.term, replace(self, is_at_eigenvector=True)
        for proof in over_eigenvectors(scene.context.extend(*scene.givens), goal, at_one):
            if found := proof if proof.conclusion is goal else self._with(scene, [proof]):
                return found
        return None

    def _by_means(self, scene: Scene) -> Theorem | None:
        """The means of matrices in the goal, as means of numbers."""
        plain = Rewriter(scene.context, {})
        for atom in atoms(scene.reduced.term):
            if atom.op in FORMS and any(mean.sort == MATRIX for mean in parts_of([atom], "expectation")):
                rules = (solved_for(atom, fact) for fact in scene.givens)
                plain.rules |= {rule.atom: rule for rule in rules if rule and rule.value.op == "expectation"}
        reduced = plain.reduce(scene.reduced.term, is_plain=True)
        proof = self._finish(scene.context.extend(*scene.givens), reduced.term) if reduced.steps else None
        return proof and reduced.backwards(proof)

    def _by_stretches(self, scene: Scene) -> Theorem | None:
        """Norms, by what spectral norms say of them and nothing more."""
        if not parts_of([scene.reduced.term], *SIZES):
            return None
        forms = Forms(scene, [])
        sized = stretches(forms, is_aimed=True) or (stretches(forms) if forms.sizes else [])
        return self._with(scene, [*sized, *forms.equations()]) if sized else None

    def _by_forms(self, scene: Scene) -> Theorem | None:
        context, goal = scene.context, scene.reduced.term
        is_whole = self.is_thorough and not self.is_at_eigenvector
        known = orders(scene, is_whole)
        forms = Forms(scene, known)
        facts = scene.canonical(inequalities(scene, forms.formulas, known, self)) if is_whole else []
        facts += scene.canonical(signs(scene, forms.formulas))
        if found := _linearly(context, goal, [*facts, *scene.givens]):
            return found
        facts += forms.linear_facts(self.is_thorough)
        if found := _linearly(context, goal, [*facts, *scene.givens]):
            return found
        facts += scene.canonical(mean_forms(context, goal, known)) if is_whole else []
        plain = scene.informed(facts)
        if (found := plain.quick(goal)) or not self.is_thorough:
            return found
        if self.is_at_eigenvector and (factored := without_square(goal)):
            rest, root = factored
            proof = self._finish(plain, rest >= 0)
            return proof and combine(goal, [proof, root])
        further = [*stretches(forms), *scene.canonical(forms.cauchy_schwarz())]
        choices = [facts, [*facts, *further]] if further else [facts]
        for position, chosen in enumerate(choices[::-1] if forms.is_nonlinear else choices):
            seconds = budget.remaining() / min(1.5, len(choices) - position)
            if found := budget.within(seconds, partial(self._with, scene, chosen)):
                return found
        return None

    def _with(self, scene: Scene, facts: list[Theorem]) -> Theorem | None:
        return self._finish(scene.informed(facts), scene.reduced.term)

    def _by_squaring(self, context: Context, goal: Term) -> Theorem | None:
        """A norm below a product, where the squares of both are free of norms."""
        for size in atoms(goal) if goal.op == "le" else ():
            c = slope(gap_of(goal), size) if size.op in ("norm", "frobenius") else None
            if c is None or not context.quick(c < 0):
                continue
            low, high = normal(-c * size), normal(gap_of(goal) - c * size)
            if not any(atom.op in ("norm", "frobenius") for atom in atoms(low * low <= high * high)):
                proof = self(context, low * low <= high * high)
                if proof and (signed := context.quick(high >= 0) or self._finish(context, high >= 0)):
                    return conclude(goal, unsquare(low, high), proof, signed)
        return None

    def _by_extreme(self, context: Context, goal: Term) -> Theorem | None:
        """A bound on a spectral norm or an extreme eigenvalue, as one on all vectors."""
        for atom in atoms(goal) if goal.op == "le" else ():
            if atom.op not in ("spectral_norm", "eigenvalue") or not (c := constant_slope(gap_of(goal), atom)):
                continue
            M, bound = atom.args[0], normal(atom - gap_of(goal) / c)
            if atom.op == "spectral_norm" and c < 0:
                signed = context.quick(bound >= 0) or self._finish(context, bound >= 0)
                found = signed and _spectral_bound(context.extend(signed), M, bound, self)
            elif (
                atom.op == "eigenvalue"
                and atom.args[1].op in ("number", "dimension")
                and (atom.args[1] is ONE) == (c < 0)
            ):
                found = by_row(context, "largest_below" if c < 0 else "least_above", (M, bound), self)
            else:
                continue
            if found:
                return combine(goal, found)
        return None


def _spectral_bound(context: Context, M: Term, bound: Term, attempt: Attempt) -> Theorem | None:
    """By the order if the matrix is symmetric, or else by how it or its transpose stretches."""
    is_symmetric = context.quick(symmetric(M))
    between = partial(by_row, context, "spectral_norm_between", (M, bound), attempt)
    if is_symmetric and (found := budget.within(budget.remaining() / 2, between)):
        return found
    z = context.variable(("stretched", M), VECTOR, "z")
    for N in (M,) if is_symmetric else (M, normal(transpose(M))):
        if each := attempt(context, norm(image(N, z)) <= bound * norm(z)):
            own = make("spectral_norm", N) <= bound
            found = conclude(own, Lemma("spectral_norm_below").at(N, bound), generalise(each, z))
            return combine(make("spectral_norm", M) <= bound, found, Lemma("spectral_norm_of_transpose").at(M))
    return None


def _linearly(context: Context, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    return None if goal.op == "eq" else linear(goal, facts) or _by_signs(context, goal, facts)


def _by_signs(context: Context, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """A combination of nonnegative forms and squares whose coefficients are evidently nonnegative."""
    groups = grouped(expand(gap_of(goal)), lambda atom: atom.op in FORMS) if goal.op == "le" else {}
    if len(groups) < 2:
        return None
    products: list[Factors] = []
    for monomial, coefficient in groups.items():
        form = monomial_term(tuple((base, 1) for base, count in monomial if count % 2))
        root = monomial_term(tuple((base, count // 2) for base, count in monomial if count > 1))
        signed = TRIVIAL if form is ONE else linear(normal(form >= 0), facts)
        if not signed or not (weighted := context.quick(as_term(coefficient) >= 0)):
            return None
        products.append([*(fact for fact in (signed, weighted) if fact is not TRIVIAL), root])
    return combine(goal, *products)


def _nonzero_image(context: Context, goal: Term) -> Theorem | None:
    u = goal.args[0].args[0]
    if u.op == "eigenvector":
        return Lemma("eigenvector_nonzero")(context, *u.args)
    if u.op == "matrix_vector" and context.quick(~equal(u.args[1], ORIGIN)):
        return Lemma("image_nonzero")(context, *u.args)
    return None


def _is_about_matrices(context: Context, goal: Term) -> bool:
    """Also where the goal's vectors or numbers are given by matrices."""
    return has_matrix(goal) or not _names_beside_matrices(context).isdisjoint(goal.free)


def _names_beside_matrices(context: Context) -> frozenset[Term]:
    def compute() -> frozenset[Term]:
        inherited = _names_beside_matrices(context.parent) if context.parent else frozenset[Term]()
        return inherited.union(*(fact.conclusion.free for fact in context.added if has_matrix(fact.conclusion)))

    return context.remember("names beside matrices", compute)


def by_matrices(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not _is_about_matrices(context, goal) or (comparison(goal) and is_treated(context, goal)):
        return None
    solver = _Solver(effort)
    if found := budget.within(budget.remaining() / 2, partial(by_geometric_decay, context, goal, solver)):
        return found
    return solver(context, goal) or _by_induction(context, goal, effort)


def by_stated_inverse(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A formula for an inverse also shows that there is one."""
    claim = parts("and", goal)
    for equation in (x for x in claim if x.op == "eq" and x.args[0].sort == MATRIX) if len(claim) > 1 else ():
        gap = equation.args[0]
        inverses = [(N, c) for N, c in weights(gap).items() if N.op == "matrix_inverse" and c.op == "number"]
        for N, c in inverses:
            if normal(~equal(det(*N.args), 0)) in claim and not context.quick(~equal(det(*N.args), 0)):
                found = by_row(context, "right_inverse", (*N.args, normal(N - gap / c)), _Solver(effort))
                return found and context.extend(found).prove(goal, effort)
    return None


def _by_induction(context: Context, goal: Term, effort: int) -> Theorem | None:
    """On an exponent."""
    exponents = (part.args[1] for part in parts_of([goal], "matrix_power"))
    names = [k for exponent in exponents for k in ordered(exponent.free) if k not in context.search.is_index]
    return by_induction(context, goal, names[0], effort) if names and names[0].sort == INT else None


def evidently(context: Context, goal: Term) -> Theorem | None:
    """Symmetry, definiteness, and the signs of forms, traces, determinants and eigenvalues."""
    if not has_matrix(goal) or goal.size > MAX_SIDE_CONDITION:
        return None
    if comparison(goal) and (is_treated(context, goal) or not context.search.has_full_reach or not _is_sign(goal)):
        return None
    if goal.op == "psd" and context.lookup(normal(pd(*goal.args))):
        return Lemma("pd_is_psd")(context, *goal.args)
    asked = scope.current().memory.setdefault(_Solver, [])
    if goal in asked or len(asked) >= MAX_NESTED:
        return None
    asked.append(goal)
    try:
        return _Solver(None)(context, goal)
    finally:
        asked.pop()


def _is_sign(goal: Term) -> bool:
    """Whether the goal may say that a form is nonnegative."""
    kind, p = comparison(goal) or ("", {})
    return (kind == "ne" or any(c > 0 for monomial, c in p.items() if monomial)) and any(
        has_matrix(atom) and atom.op in ("inner", "trace", "det", "eigenvalue", "lambda_min", "lambda_max")
        for atom in atoms(goal)
    )


def size_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    yield from filter(None, [Lemma(f"{atom.op}_nonnegative")(context, *atom.args)])
