"""Rewrite with the laws of exp, log, powers, sin and cos, so that the atoms left are as independent as possible."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce

from flint import fmpq

from ...kernel import polynomial as poly
from ...kernel.axioms import cos, exp, log, sin
from ...kernel.normal import expand, normal
from ...kernel.polynomial import Monomial, Polynomial, as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.terms import ONE, PI, ZERO, Term, equal, is_natural, make, number, substitute, times
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, conclude, congruence
from ..engine.equations import Definition
from ..engine.monomials import coefficients, grouped, total_degree
from ..engine.shapes import atoms, occurrences, root_degree
from ..engine.signs import sign
from .fractions import Quotient, fraction, identity
from .laws import (
    as_exp,
    exp_inverse,
    exp_of_log,
    exp_sum,
    log_of_exp,
    log_power,
    log_product,
    power_of_power,
    power_of_zero,
    power_product,
)
from .trigonometry import (
    KNOWN_SINES,
    RIGHT,
    complement,
    cos_even,
    cos_quarter_turn,
    cos_sum,
    sin_odd,
    sin_quarter_turn,
    sin_sum,
)

MAX_MULTIPLE = 12  # exp(n*u) becomes exp(u)**n up to this n
MAX_STEPS = 200
PRIME_BITS = 10  # the logarithm of a number is split at primes below 2**this

Step = tuple[Term, Theorem | None]  # what an atom equals, and why
TRANSCENDENTAL = ("exp", "log", "sin", "cos")


def is_transcendental(atom: Term) -> bool:
    """Whether a subterm of a normal term is one of these, or a power that is neither a root nor written out."""
    if atom.op != "pow":
        return atom.op in TRANSCENDENTAL
    return not root_degree(atom) and (not is_natural(atom.args[1]) or atom.args[0].op == "add")


def needing_signs(term: Term) -> list[Term]:
    """The atoms whose laws depend on the sign of their first argument, innermost first."""
    found = occurrences(term, "inv", "log", "pow")
    return [atom for atom in found if atom.op != "pow" or is_transcendental(atom) or root_degree(atom)]


def _inside(context: Context, atom: Term, argument: Term) -> Step:
    """The atom with another form of its argument."""
    same = identity(context, atom.args[0], argument)
    changed = make(atom.op, argument, *atom.args[1:])
    return changed, same and congruence(lambda z: make(atom.op, z, *atom.args[1:]), atom.args[0], argument, same)


def _positive_factors(context: Context, quotient: Quotient) -> list[tuple[Term, int]] | None:
    """A positive quotient as a product of powers of evidently positive terms. Those of unknown sign stay together."""
    scale, known, unknown = quotient.coefficient, [], []
    for base, count in quotient.powers.items():
        if (found := sign(context, base)) and found.kind == "lt":
            known.append((normal(found.direction * base), count))
            scale *= found.direction ** abs(count)
        else:
            unknown.append(base**count)
    if unknown:
        known.append((normal(times(number(1 if scale > 0 else -1), *unknown)), 1))
        if len(known) == 1 or not context.quick(known[-1][0] > 0):
            return None
    elif scale <= 0:
        return None
    for whole, direction in ((abs(scale.p), 1), (scale.q, -1)):
        known += [(number(int(prime)), direction * int(count)) for prime, count in whole.factor_smooth(PRIME_BITS)]
    return known


def _log_of_factors(context: Context, atom: Term) -> Step | None:
    [argument] = atom.args
    factors = _positive_factors(context, fraction(context, argument))
    if factors is None or factors == [(argument, 1)]:
        return None
    product, value, reasons = ONE, ZERO, []
    for base, count in factors:
        reasons += [log_product(context, product, base**count), log_power(context, base, count)]
        product, value = product * base**count, value + count * log(base)
    reasons.append(_inside(context, atom, product)[1])
    return (value, combine(equal(atom, value), *filter(None, reasons))) if all(reasons) else None


def log_step(context: Context, atom: Term) -> Step | None:
    return context.remember(("log", atom), partial(_log_step, context, atom))


def _log_step(context: Context, atom: Term) -> Step | None:
    [argument] = atom.args
    if argument.op == "exp":
        return argument.args[0], log_of_exp(argument.args[0])
    if argument.op == "pow" and (is_transcendental(argument) or root_degree(argument)):
        base, exponent = argument.args
        return exponent * log(base), log_power(context, base, exponent)
    return _log_of_factors(context, atom)


def _proper(p: Polynomial) -> Polynomial:
    """Divide out what can be: x/(x - 1) becomes 1 + 1/(x - 1)."""
    inverses = [atom for atom in poly.atoms(p) if atom.op == "inv" and len(expand(atom.args[0])) > 1]
    if len(inverses) != 1 or max(parts := coefficients(p, inverses[0])) != 1:
        return p
    divisor = inverses[0].args[0]
    for name in atoms(divisor):
        line = coefficients(expand(divisor), name)
        if max(line) == 1 and (lead := poly.constant_value(line[1])):
            whole, rest = ZERO, as_term(parts[1])
            while (top := max(powers := coefficients(expand(rest), name), default=0)) > 0:
                step = as_term(powers[top]) * name ** (top - 1) / lead
                whole, rest = whole + step, normal(rest - step * divisor)
            return expand(as_term(parts.get(0, {})) + whole + rest * inverses[0])
    return p


def _root_of_factors(context: Context, atom: Term) -> Step | None:
    argument, exponent = atom.args
    factors = _positive_factors(context, fraction(context, argument, always_lower=True))
    if factors is None or factors == [(argument, 1)]:
        return None
    product, value = ONE, ONE
    equation: Theorem | None = TRIVIAL
    for base, count in factors:
        part, root = base**count, base ** (count * exponent)
        split, power = power_product(context, product, part, exponent), power_of_power(context, base, count, exponent)
        if not (split and power and equation) or abs(count) > MAX_MULTIPLE:
            return None
        whole = (product * part) ** exponent
        equation = combine(equal(whole, value * root), split, [power, product**exponent], [equation, root])
        product, value = product * part, value * root
    same = _inside(context, atom, product)[1]
    return (value, combine(equal(atom, value), equation, same)) if same and equation else None


def _clutter(p: Polynomial) -> tuple[int, ...]:
    """A sort key for equal polynomials. Worst is a root that is raised to its degree or beyond."""
    raised = any(count >= (root_degree(atom) or count + 1) for monomial in p for atom, count in monomial)
    return raised, len(p), len(poly.atoms(p)), as_term(p).depth


def _tidy(context: Context, term: Term) -> Term:
    """The coefficient of each product of transcendental atoms, as a proper fraction in lowest terms."""
    if not any(atom.op in ("inv", "pow") for atom in atoms(term)):
        return term
    parts = []
    for key, p in grouped(expand(term), is_transcendental).items():
        lowest = _proper(expand(fraction(context, as_term(p), always_lower=True).term))
        best = min(_proper(p), lowest, key=_clutter)
        parts.append(poly.multiply({key: fmpq(1)}, best))
    return as_term(poly.add(parts))


def _unit_of(atom: Term, monomial: Monomial, present: Sequence[Term]) -> fmpq:
    """The greatest number of which each coefficient of the monomial, in the atoms like this one, is a multiple."""
    family = ("exp",) if atom.op == "exp" else ("sin", "cos")
    found = [c for other in present if other.op in family and (c := expand(other.args[0]).get(monomial))]
    return reduce(fmpq.gcd, found, fmpq(0)) or poly.UNIT


def _exp_step(context: Context, atom: Term, present: Sequence[Term]) -> Step | None:
    [argument] = atom.args
    (monomial, c), *others = expand(argument).items()
    first = monomial_term(monomial, c)
    if others:
        return exp(first) * exp(argument - first), exp_sum(first, argument - first)
    if total_degree(monomial) == 1 and monomial[0][0].op == "log" and abs(c.p) + c.q <= MAX_MULTIPLE:
        base = monomial[0][0].args[0]
        return base**c, exp_of_log(context, base) if c == 1 else as_exp(context, base, c)
    if c < 0:
        return 1 / exp(-first), exp_inverse(context, -first)
    if 1 < c / (step := _unit_of(atom, monomial, present)) <= MAX_MULTIPLE:
        part = monomial_term(monomial, step)
        return exp(part) * exp(first - part), exp_sum(part, first - part)
    return None


def _wave_step(context: Context, atom: Term, present: Sequence[Term]) -> Step | None:
    [angle] = atom.args
    p, is_sin = dict(expand(angle)), atom.op == "sin"
    turns = p.pop(((PI, 1),), fmpq(0))
    if p and poly.primitive(p)[0] < 0:
        return (-sin(-angle), sin_odd(context, -angle)) if is_sin else (cos(-angle), cos_even(-angle))
    if fmpq(1, 2) <= turns <= MAX_MULTIPLE:
        back = angle - RIGHT
        return (cos(back), sin_quarter_turn(context, back)) if is_sin else (-sin(back), cos_quarter_turn(context, back))
    if -MAX_MULTIPLE <= turns < 0:
        value, turn = (-cos(angle + RIGHT), cos_quarter_turn) if is_sin else (sin(angle + RIGHT), sin_quarter_turn)
        return value, turn(context, angle)
    if not p and not is_sin and 0 < turns < fmpq(1, 2):
        return sin(RIGHT - angle), complement(context, angle)
    if not p and turns.p == 1 and int(turns.q) in KNOWN_SINES:
        value, reason = KNOWN_SINES[int(turns.q)]
        return value, reason(context)
    for monomial, c in p.items():
        x = monomial_term(monomial, _unit_of(atom, monomial, present) if len(p) == 1 else c)
        y = normal(angle - x)
        shared = any(other.op in ("sin", "cos") and other.args[0] is not angle for other in present)
        if shared and expand(y) and monomial and 0 < c / expand(x)[monomial] <= MAX_MULTIPLE // 2:
            if is_sin:
                return sin(x) * cos(y) + cos(x) * sin(y), sin_sum(x, y)
            return cos(x) * cos(y) - sin(x) * sin(y), cos_sum(context, x, y)
    return None


def _steps(context: Context, atom: Term, present: Sequence[Term]) -> Iterator[Step | None]:
    if atom.op == "log":
        yield log_step(context, atom)
    elif atom.op == "floor":
        if not atom.free and (value := normal(fraction(context, atom.args[0]).term)).op == "number":
            yield _inside(context, atom, value)
    elif atom.op == "pow" and (is_transcendental(atom) or (root_degree(atom) and atom.args[0].op == "exp")):
        yield exp(atom.args[1] * log(atom.args[0])), as_exp(context, *atom.args)
        yield ZERO, power_of_zero(context, *atom.args)
        if (base := _tidy(context, atom.args[0])) is not atom.args[0]:
            yield _inside(context, atom, base)
    elif atom.op != "pow" or root_degree(atom):
        if (argument := _tidy(context, atom.args[0])) is not atom.args[0]:
            yield _inside(context, atom, argument)
        if atom.op == "pow":
            yield context.remember(("root", atom), lambda: _root_of_factors(context, atom))
        else:
            yield (_exp_step if atom.op == "exp" else _wave_step)(context, atom, present)


def _next_definition(context: Context, term: Term, stuck: set[Term]) -> Definition | None:
    present = occurrences(term, "pow", "floor", *TRANSCENDENTAL)
    for atom in present:
        if atom not in stuck:
            for value, reason in filter(None, _steps(context, atom, present)):
                if reason and atom not in occurrences(value := normal(value), atom.op):
                    return Definition(atom, value, conclude(equal(atom, value), reason))
            if atom.op in ("log", "pow"):  # the others depend on what else is present
                stuck.add(atom)
    return None


def rewriting(context: Context, term: Term) -> tuple[Term, list[Definition]]:
    """The canonical form of a term or a formula, and the replacements that lead there, in order."""
    term, steps, stuck = normal(term), list[Definition](), set[Term]()
    while len(steps) < MAX_STEPS and (step := _next_definition(context, term, stuck)):
        budget.check(3 * term.size)
        steps.append(step)
        term = normal(substitute(term, {step.atom: step.value}))
    return term, steps
