"""Guesses at how an explicit term behaves for large t. Nothing here is proved."""

from flint import fmpq

from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.terms import ONE, ZERO, Term, make, total
from ..analysis.pieces import renamed
from ..engine.shapes import atoms, constant, occurrences, root_degree
from ..sums.antidifferences import geometric_ratio
from ..sums.polynomials import tidied
from .sequences import T, is_fixed_but_for_its_end, later, summands

Leading = tuple[Term, fmpq]  # a coefficient and a power of t


def leading(term: Term) -> Leading | None:
    """Of a normal term that is built from t by arithmetic and constant powers."""
    if T not in term.free or term is T:
        return (ONE, fmpq(1)) if term is T else (term, fmpq(0))
    found = [*map(leading, term.args)]
    parts = [part for part in found if part]
    if len(parts) < len(found) or not parts:
        return None
    match term.op:
        case "add":
            top = max(degree for _, degree in parts)
            return normal(total(*(c for c, degree in parts if degree == top))), top
        case "mul":
            return normal(make("mul", *(c for c, _ in parts))), sum((degree for _, degree in parts), fmpq(0))
        case "inv":
            return normal(1 / parts[0][0]), -parts[0][1]
        case "pow" if (exponent := constant(term.args[1])) is not None:
            return normal(parts[0][0] ** exponent), parts[0][1] * exponent
    return None


def _limit_of_atom(atom: Term) -> Term:
    if found := leading(atom):
        return found[0] if found[1] == 0 else ZERO
    inside = leading(atom.args[0]) if atom.args else None
    if atom.op == "log" and inside:
        return make("log", inside[0])
    if atom.op in ("exp", "sin", "cos", "abs") and inside and inside[1] <= 0:
        return make(atom.op, inside[0] if inside[1] == 0 else ZERO)
    if atom.op == "pow" and inside and inside[1] == 0:
        base, exponent = atom.args
        if T not in exponent.free:
            return inside[0] ** exponent
        if inside[0] is ONE:
            return make("exp", guessed_limit(exponent * (base - 1)))
    if atom.op == "inv" and (below := guessed_limit(atom.args[0])) is not ZERO:
        return 1 / below if all(x.op != "log" for key in expand(atom.args[0]) for x, _ in key) else ZERO
    return ZERO


def guessed_limit(term: Term) -> Term:
    """What does not settle by its powers of t is taken to decay, or to cancel."""
    found = []
    for part, coefficient in summands(term).items():
        if whole := leading(part):
            found.append(coefficient * (whole[0] if whole[1] == 0 else ZERO))
        else:
            [monomial] = expand(part)
            found.append(coefficient * monomial_term(tuple((normal(_limit_of_atom(x)), n) for x, n in monomial)))
    return tidied(normal(total(*found)))


def cancelling_roots(term: Term) -> tuple[Term, Term] | None:
    """(x, y), if the term is x - y for two products that grow alike, and squaring them would remove a root."""
    p = expand(term)
    has_root = any(root_degree(atom) == 2 and count % 2 for monomial in p for atom, count in monomial)
    order = leading(term) if has_root and len(p) == 2 else None
    if not order or order[0] is not ZERO or order[1] <= 0:
        return None
    x = monomial_term(*max(p.items(), key=lambda entry: entry[1]))
    return normal(x), normal(x - term)


def _atom_ratio(atom: Term) -> Term | None:
    if atom.op == "inv":
        inside = ratio(atom.args[0])
        return inside and 1 / inside
    if atom.op == "product" and is_fixed_but_for_its_end(atom):
        step = constant(later(atom.args[2]) - atom.args[2])
        factors = [atom.args[0](atom.args[2] + k) for k in range(1, int(step or 0) + 1)]
        return make("mul", ONE, *factors) if step in (1, 2, 3) else None
    if found := geometric_ratio(atom, T):
        return found[0] / found[1]
    return later(atom) / atom if leading(atom) else None


def ratio(term: Term) -> Term | None:
    """Of a product at t + 1 to the product at t."""
    if len(expand(term)) != 1:
        return later(term) / term if leading(term) else None
    found = ONE
    for atom, count in next(iter(expand(term))):
        if (own := _atom_ratio(atom) if T in atom.free else ONE) is None:
            return None
        found *= own**count
    return normal(found)


def is_geometric(term: Term) -> bool:
    """Whether a product has a factorial, or a power with t in its exponent alone."""
    bases = [x.args[0] if x.op == "inv" else x for x in atoms(term) if T in x.free]
    return any(x.op == "product" or (x.op == "pow" and T not in x.args[0].free) for x in bases)


def is_alternating(atom: Term) -> bool:
    return atom.op == "pow" and constant(atom.args[0]) == -1


def is_wave(atom: Term) -> bool:
    return atom.op in ("sin", "cos") or is_alternating(atom)


def branches(term: Term) -> list[Term]:
    """The term where the first of its tests of t holds, and where it does not."""
    choices = [x for x in occurrences(term, "if") if T in x.args[0].free]
    alike = [x for x in choices if x.args[0] is choices[0].args[0]]
    return [normal(renamed(term, {x: x.args[side] for x in alike})) for side in (1, 2) if alike]
