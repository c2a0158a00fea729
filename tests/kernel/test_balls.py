import random
import threading

import mpmath
import pytest
from flint import arb, ctx, fmpq

from proofcheck.kernel.balls import OPERATIONS, UNKNOWN, at_precision, between, enclose, rational, sign

BINARY = {"add", "mul", "div", "pow", "min", "max"}
TOTAL = {
    "add": lambda x, y: x + y,
    "mul": lambda x, y: x * y,
    "neg": lambda x: -x,
    "inv": lambda x: 1 / x if x else 0,
    "div": lambda x, y: x / y if y else 0,
    "pow": lambda x, y: x**y if x > 0 or (x == 0 and y >= 0) or (x < 0 and y == int(y)) else 0,
    "sqrt": lambda x: mpmath.sqrt(max(x, 0)),
    "log": lambda x: mpmath.log(x) if x > 0 else 0,
    "abs": abs,
    "min": min,
    "max": max,
    "ceiling": mpmath.ceil,
}


def precise(value):
    return mpmath.mpf(int(value.p)) / int(value.q)


@pytest.mark.parametrize("op", sorted(OPERATIONS - {"pi"}))
def test_an_enclosure_holds_the_value_at_every_point(op):
    rng, finite = random.Random(op), 0
    for _ in range(200):
        lows = [fmpq(rng.randint(-12, 12), 4) for _ in range(2 if op in BINARY else 1)]
        highs = [low + rng.choice([0, 0, fmpq(1, 2**40), fmpq(1, 4), 3]) for low in lows]
        ball = enclose(op, *map(between, lows, highs))
        if ball.is_finite():
            finite += 1
            point = [low + (high - low) * fmpq(rng.randint(0, 4), 4) for low, high in zip(lows, highs, strict=True)]
            with mpmath.workdps(80), ctx.workprec(300):
                value = (TOTAL.get(op) or getattr(mpmath, op))(*map(precise, point))
                assert precise(rational(ball.lower())) <= value <= precise(rational(ball.upper()))
    assert finite > 50


def test_no_information_spreads():
    assert not enclose("pow", UNKNOWN, arb(0)).is_finite()
    assert not enclose("tanh", arb("inf")).is_finite()
    assert sign(UNKNOWN) is None


def test_even_powers_and_sizes_of_a_ball_around_zero_are_nonnegative():
    around = arb(0, 1)
    assert enclose("pow", around, arb(2)) >= 0
    assert enclose("abs", around) >= 0
    assert enclose("sqrt", around) >= 0


def test_threads_do_not_change_each_others_precision():
    before, seen = ctx.prec, []

    def other():
        with at_precision(64):
            seen.append(ctx.prec)
            finished.wait()

    finished, thread = threading.Event(), threading.Thread(target=other)
    with at_precision(500):
        thread.start()
        thread.join(0.1)
        seen.append(ctx.prec)
    finished.set()
    thread.join()
    assert (seen, ctx.prec) == ([500, 64], before)
