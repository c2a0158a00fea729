"""What repeats along the integers: whole powers of a base of either sign, and sin and cos at multiples of pi."""

from collections.abc import Callable, Iterator

from flint import fmpq

from ...kernel.axioms import cos, every_from, floor, sin
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT
from ...kernel.terms import ONE, PI, Term, equal, substitute
from ..combination import Factors, combine
from ..context import Context
from ..derive import at, axiom, by_cases, conclude, congruence, for_all, under
from ..equations import definitions, unfold, unfolding
from ..instances import conjuncts
from ..scope import fresh, function
from ..shapes import atoms
from .canonical import MAX_MULTIPLE
from .laws import Law, evidently, law, unit
from .powers import power_step
from .trigonometry import RIGHT, cos_quarter_turn, sin_quarter_turn

Claim = Callable[[Term], Term]
Step = Callable[[Context, Term, Theorem], Theorem]  # from the claim at an integer to the claim at the next


def _upwards(known: Context, claim: Claim, step: Step, n: Term) -> Theorem:
    """That n >= 0 implies the claim, which normalises to True at zero."""
    t = fresh("t", INT)
    following = under(step(known.assume(t >= 0), t, assume(claim(t))), t >= 0, claim(t))
    induction = axiom("induction", function(INT, claim), 0)
    return at(conclude(every_from(claim, 0), induction, for_all(following, t)), n)


def _one_side(n: Term) -> Theorem:
    return under(combine(n <= 0, assume(n < 0)), n < 0)


def _both_ways(known: Context, claim: Claim, step: Callable[[Term, Term, Theorem], Theorem], n: Term) -> Theorem:
    """The claim at any integer. `step` takes the lower of two neighbours, the one to reach, and the other's claim."""
    forwards = _upwards(known, claim, lambda _, k, before: step(k, k + 1, before), n)
    backwards = _upwards(known, lambda k: claim(-k), lambda _, k, before: step(-k - 1, -k - 1, before), -n)
    return conclude(claim(n), forwards, backwards, _one_side(n))


@law(lambda x, m, n: [~equal(x, 0)])
def whole_power_sum(known: Context, x: Term, m: Term, n: Term) -> Theorem:
    def gap(k: Term) -> Term:
        return x ** (m + k) - x**m * x**k

    def step(lower: Term, end: Term, before: Theorem) -> Theorem:
        steps: list[Factors] = [power_step.sure(known, x, m + lower), [power_step.sure(known, x, lower), x**m]]
        scaled = combine(equal(gap(lower + 1), x * gap(lower)), *steps)
        undone: list[Factors] = [[scaled, 1 / x], [before, 1 / x], [unit(known, x), gap(lower)]]
        return combine(equal(gap(end), 0), scaled, [before, x], *undone)

    return _both_ways(known, lambda k: equal(gap(k), 0), step, n)


@law(lambda x, n: [(n >= 0) | ~equal(x, 0)])
def even_power(known: Context, x: Term, n: Term) -> Theorem:
    def claim(k: Term) -> Term:
        return equal(x ** (2 * k), (x * x) ** k)

    def steps(inner: Context, k: Term) -> tuple[Theorem, Theorem, Theorem]:
        first, second = (power_step.sure(inner, x, 2 * k + i) for i in (0, 1))
        return first, second, power_step.sure(inner, x * x, k)

    def up(inner: Context, k: Term, before: Theorem) -> Theorem:
        first, second, square = steps(inner, k)
        return combine(claim(k + 1), [first, x], second, square, [before, x * x])

    def down(inner: Context, k: Term, before: Theorem) -> Theorem:
        gap = x ** (-2 * k - 2) - (x * x) ** (-k - 1)
        first, second, square = steps(inner, -k - 1)
        scaled = combine(equal(x * x * gap, 0), [first, x], second, square, before)
        return combine(claim(-k - 1), [scaled, 1 / (x * x)], [unit(inner, x), gap * (1 + x / x)])

    backwards = under(_upwards(known.assume(~equal(x, 0)), lambda k: claim(-k), down, -n), ~equal(x, 0))
    allowed = evidently(known, (n >= 0) | ~equal(x, 0))
    return conclude(claim(n), _upwards(known, claim, up, n), backwards, allowed, _one_side(n))


@law(lambda x: [])
def _half_turn(known: Context, x: Term) -> Theorem:
    quarters = sin_quarter_turn.sure(known, x + RIGHT), cos_quarter_turn.sure(known, x)
    return combine(equal(sin(x + PI), -sin(x)), *quarters)


@law(lambda x, n: [])
def sin_half_turns(known: Context, x: Term, n: Term) -> Theorem:
    def claim(k: Term) -> Term:
        return equal(sin(x + k * PI), (-ONE) ** k * sin(x))

    def step(lower: Term, end: Term, before: Theorem) -> Theorem:
        flip = power_step.sure(known, -1, lower)
        return combine(claim(end), before, _half_turn.sure(known, x + lower * PI), [flip, sin(x)])

    return _both_ways(known, claim, step, n)


@law(lambda x, n: [])
def cos_half_turns(known: Context, x: Term, n: Term) -> Theorem:
    turned, plain = (sin_quarter_turn.sure(known, angle) for angle in (x + n * PI, x))
    goal = equal(cos(x + n * PI), (-ONE) ** n * cos(x))
    return combine(goal, sin_half_turns.sure(known, x + RIGHT, n), turned, [plain, (-ONE) ** n])


@law(lambda x, n: [(n >= 0) | ~equal(x, 0)])
def odd_power(known: Context, x: Term, n: Term) -> Theorem:
    allowed = evidently(known, (n >= 0) | ~equal(x, 0))
    step = conclude(equal(x ** (2 * n + 1), x ** (2 * n) * x), axiom("power_step", x, 2 * n), allowed)
    return combine(equal(x ** (2 * n + 1), x * (x * x) ** n), step, [even_power.sure(known, x, n), x])


@law(lambda x, n: [x < 0])
def _either_parity(known: Context, x: Term, n: Term) -> Theorem:
    half = floor(n / 2)
    bounds, split = conjuncts(axiom("floor", n / 2)), n <= 2 * half
    cases, proofs = [], []
    for rest, case, power in ((0, split, even_power), (1, ~split, odd_power)):
        same = combine(equal(n, 2 * half + rest), assume(case), *bounds)
        value = equal(x**n, x**rest * (x * x) ** half)
        moved = congruence(lambda k: x**k, n, 2 * half + rest, same)
        cases.append(same.conclusion & value)
        proofs.append((case, conclude(cases[-1], same, combine(value, moved, power.sure(known, x, half)))))
    return by_cases(cases[0] | cases[1], proofs)


def _halves(n: Term) -> list[tuple[Law, Term]]:
    """The law for an exponent that is evidently even or odd, with half of it."""
    options = ((power, normal((n - rest) / 2)) for rest, power in enumerate((even_power, odd_power)))
    return [(power, half) for power, half in options if half.sort == INT]


def _with_definitions(context: Context, atom: Term, is_telling: Callable[[Term], bool]) -> Iterator[Theorem]:
    """The atom with what is given of its last argument put in, if that shows something new."""
    givens = (fact for name in atoms(atom.args[-1]) for fact in context.by_atom.get(name, ()))
    known = definitions(fact for fact in givens if fact.conclusion.op == "eq")
    if is_telling(unfold(atom.args[-1], known)):
        yield unfolding(atom, known)


def parity_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    """A whole power of a base that may be negative, as a power of the base's square."""
    x, n = atom.args
    if n.sort != INT:
        return
    laws = _halves(n)
    if laws and not context.quick(x >= 0):
        yield from filter(None, (power(context, x, half) for power, half in laws))
    elif not laws and (either := _either_parity(context, x, n)):
        yield either
    elif not laws and n.op == "variable" and not context.quick(x >= 0):
        yield from _with_definitions(context, atom, lambda exponent: bool(_halves(exponent)))


def period_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    """Take a whole multiple of pi out of an angle."""
    [angle] = atom.args
    turns = as_term({m: whole for m, c in expand(angle).items() if (PI, 1) in m and (whole := fmpq(int(c)))})
    n = normal(substitute(turns, {PI: ONE}))
    if n.sort == INT and (n.op != "number" or abs(n.value) >= MAX_MULTIPLE):
        yield (sin_half_turns if atom.op == "sin" else cos_half_turns).sure(context, angle - turns, n)
    elif PI not in atoms(angle):
        yield from _with_definitions(context, atom, lambda written: PI in atoms(written))
