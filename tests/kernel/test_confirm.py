"""The kernel's verdict on points that are handed to it, right ones and wrong ones."""

from math import prod
from random import Random

import pytest

from proofcheck.kernel.confirm import check_point
from proofcheck.kernel.statement import Statement
from proofcheck.language.errors import InputError
from proofcheck.language.notation import Reader
from proofcheck.refute.witness import read_witness

LET = {"T": "int", "a": "seq", "b": "seq", "u": "vector", "v": "vector", "f": "function", "X": "random"}
COIN = {"probabilities": ["1/2", "1/2"]}


def check(given, show, witness, **let):
    reader = Reader(LET | let)
    statement = Statement((*reader.implied, *map(reader.statement, given)), reader.statement(show))
    return check_point(statement, read_witness(statement, witness))


def outcome(given, show, witness, **let):
    checked = check(given, show, witness, **let)
    return checked.failure.verdict if checked.failure else "holds" if checked.meets_givens else "unconfirmed"


def table(*rows):
    return [{"x": [x], "value": value, "grad": [grad]} for x, value, grad in rows]


@pytest.mark.parametrize(
    ("given", "show", "witness", "expected"),
    [
        (["x > 0"], "x > 1", {"x": "1"}, "refuted"),
        (["x > 0"], "x > 1", {"x": "0"}, "unconfirmed"),
        (["x/x >= 0"], "x > 1", {"x": "0"}, "unconfirmed"),
        (["x**2 == 3"], "x < 0", {"x": "sqrt(3)"}, "refuted"),
        (["x**2 == 3"], "x < 0", {"x": "1.7320508075688772935"}, "unconfirmed"),
        ([], "x <= 0 or log(x) < x", {"x": "0"}, "holds"),
        ([], "log(x) < x or x <= 0", {"x": "0"}, "undefined"),
        ([], "implies(x != 0, x/x == 1)", {"x": "0"}, "holds"),
        ([], "Sum(1/0, (t, 1, T)) == 0 and Product(5, (t, 1, T)) == 1", {"T": "-2"}, "holds"),
        (["not forall(1/(t - 2) > 0, (t, 1, 2))"], "False", {}, "unconfirmed"),
        ([], "Sum(t, (t, 1, T)) < 0", {"T": "10**30"}, "holds"),
        (["X == 0 or X == 2"], "E(X**2) == E(X)**2", {"X": ["0", "2"]} | COIN, "refuted"),
        (["X > 0"], "False", {"X": ["0", "2"]} | COIN, "unconfirmed"),
        ([], "X == 0 or E(1/X) > 0", {"X": ["0", "2"]} | COIN, "undefined"),
        ([], "P(X > 1) == 1/2", {"X": ["0", "2"]} | COIN, "holds"),
    ],
)
def test_the_meaning_of_a_claim(given, show, witness, expected):
    assert outcome(given, show, witness) == expected


def test_a_failure_names_the_comparison_and_the_place():
    failure = check([], "forall(0 <= a[t] <= t, (t, 1, 3))", {"a": {"2": "5/2"}}).failure
    assert (failure.comparison, failure.sides, failure.where) == ("a[t] <= t", ("5/2", "2"), "t = 2")
    failure = check([], "Sum(1/(t - 3), (t, 1, 4)) < 9", {}).failure
    assert (failure.undefined, failure.where) == ("1/(t - 3)", "t = 3")


@pytest.mark.parametrize(
    ("classes", "rows", "exists"),
    [
        (["convex(f)", "smooth(f, 1)"], [(0, 0, 0), (2, 2, 2)], True),
        (["convex(f)", "smooth(f, 1)"], [(0, 0, 0), (2, 1, 2)], False),
        (["convex(f)"], [(0, 0, 0), (2, 1, 2)], True),
        (["convex(f)"], [(0, 0, 0), (2, 0, 2)], False),  # only a function with a kink
        (["strongly_convex(f, 1)", "smooth(f, 1)"], [(0, 0, 0), (2, 2, 2)], True),
        (["strongly_convex(f, 2)", "smooth(f, 1)"], [(0, 0, 0)], False),
        (["smooth(f, -1)"], [(0, 0, 0)], False),
        (["smooth(f, 1)"], [(0, 0, 0), (2, 1, 0)], True),
        (["smooth(f, 1)"], [(0, 0, 0), (2, 2, 0)], False),
        (["smooth(f, 1)"], [(0, 0, 0), (9, 1, 2)], True),
        (["smooth(f, 1)", "minimizer(f, u)"], [(0, 0, 0), (9, 1, 2)], False),  # it must dip below 0 before 9
        (["minimizer(f, u)"], [(0, 0, 0), (9, 0, 2)], False),
        (["convex(f)", "minimizer(f, u)"], [(0, 0, 1)], False),
        ([], [(0, 0, 0), (0, 1, 0)], False),
        ([], [(1, 0, 0)], False),  # no row at u
    ],
)
def test_a_table_needs_a_function_of_its_class(classes, rows, exists):
    assert (outcome(classes, "f(u) > 100", {"u": ["0"], "f": table(*rows)}) == "refuted") == exists
    denial = f"not ({' and '.join([*classes, 'f(u) <= 100'])})"
    assert (outcome([], denial, {"u": ["0"], "f": table(*rows)}) == "refuted") == exists


GROWS = "forall(a[t + 1] == sqrt(a[t]**2 + 1), (t, 0, oo))"
START = {"0": "1", "1": "sqrt(2)"}


@pytest.mark.parametrize(
    ("given", "a", "confirmed"),
    [
        (["forall(a[t] >= 0, (t, 0, oo))"], START, True),
        (["forall(a[t] > 0, (t, 0, oo))"], START, False),
        (["forall(a[t] > 0, (t, 0, oo))"], START | {"...": "constant"}, True),
        (["forall(a[t] > 0, (t, int))"], START | {"...": "constant"}, False),
        (["forall(a[t] >= t/1000, (t, 0, oo))"], START | {"...": "constant"}, False),
        (["forall(a[100 - t] <= 1, (t, 0, oo))"], START, False),
        ([GROWS], START, False),
        ([GROWS], START | {"...": "recurrence"}, True),
        ([GROWS, "forall(1/a[t] > 0, (t, 0, oo))"], START | {"...": "recurrence"}, True),
        ([GROWS, "forall(a[t] <= 1000, (t, 0, oo))"], START | {"...": "recurrence"}, False),
        ([GROWS, "a[50] == 0"], START | {"...": "recurrence"}, False),
        ([GROWS, "forall(a[t + 1] == a[t], (t, 30, oo))"], START | {"...": "recurrence"}, False),
        (["forall(a[t] == 1/(50 - t), (t, 0, oo))"], {"0": "1/50", "...": "recurrence"}, False),
        (["forall(a[t + 1] == sqrt(a[t]) - 1, (t, 0, oo))"], {"0": "100", "1": "9", "...": "recurrence"}, False),
        (["forall(a[t] == a[t] + 1, (t, 5, oo))"], {"0": "1", "...": "recurrence"}, False),
        (["forall(a[t] == b[t] + 1 and b[t] == a[t], (t, 5, oo))"], {"0": "1", "...": "recurrence"}, False),
    ],
)
def test_a_given_without_end_needs_a_proof_of_its_tail(given, a, confirmed):
    assert (outcome(given, "a[0] < 0", {"a": a}) == "refuted") == confirmed


def test_what_is_confirmed_of_a_tail_holds_when_the_recurrences_are_run():
    steps = ["a[t]", "b[t]", "a[t]*b[t]", "a[t] + b[t]", "-b[t]", "b[t] - 1", "min(a[t], b[t])", "abs(a[t] - 2)", "0"]
    confirmed = 0
    for seed in range(400):
        random = Random(seed)
        first, second = random.choices(steps, k=2)
        claim = f"{random.choice(steps[:4])} {random.choice(['>', '>=', '<=', '!='])} 0"
        cells = {name: {0: random.choice([-1, 0, 1, 1, 2])} for name in "ab"}
        witness = {name: {"0": str(cells[name][0]), "...": "recurrence"} for name in cells}
        given = [f"forall({body}, (t, 0, oo))" for body in (f"a[t + 1] == {first}", f"b[t + 1] == {second}", claim)]
        if check(given, "False", witness).meets_givens:
            confirmed += 1
            for t in range(8):
                names = cells | {"t": t}
                assert eval(claim, names), (given, witness)
                cells["a"][t + 1], cells["b"][t + 1] = eval(first, names), eval(second, names)
    assert confirmed > 40


def test_what_is_confirmed_of_listed_cells_holds_far_beyond_them():
    confirmed = 0
    for random in map(Random, range(300)):
        cells = {t: random.choice([0, 1, 1]) for t in range(-1, 12)}
        cells[random.randint(-1, 11)] = random.choice([1, -1])
        tail = random.choice([{}, {"...": "constant"}])
        claim = random.choice(["a[t]", "a[-t]", "a[22 - t]", "a[t - 20]", "a[2*t]", "t + 30"]) + " >= 0"
        first, over = random.choice([(0, "0, oo"), (-50, "int")])
        witness = {"a": {str(t): value for t, value in cells.items()} | tail}
        if check([f"forall({claim}, (t, {over}))"], "False", witness).meets_givens:
            confirmed += 1
            a = dict.fromkeys(range(-100, -1), 0) | cells | dict.fromkeys(range(12, 101), cells[11] if tail else 0)
            assert all(eval(claim, {"a": a, "t": t}) for t in range(first, 50)), (claim, over, witness)
    assert confirmed > 40


@pytest.mark.parametrize("blocks", ["000", "001", "010", "012"])
def test_a_conditional_mean_is_the_mean_on_a_block(blocks):
    weights, values = [1, 2, 3], [5, -1, 2]
    same = [[w for w in range(3) if blocks[w] == block] for block in blocks]
    means = [f"{sum(weights[w] * values[w] for w in block)}/{sum(weights[w] for w in block)}" for block in same]
    witness = {"X": values, "Y": means, "G": {"1": list(blocks)}, "probabilities": [f"{n}/6" for n in weights]}
    assert outcome(["E(X, given=G[1]) == Y"], "False", witness, Y="random", G="field_seq") == "refuted"


def test_each_function_of_a_sequence_has_its_own_table_and_classes():
    witness = {"u": ["0"], "h": {"1": table((0, 0, 0)), "2": table((0, 1, 1))}}
    assert outcome(["minimizer(h[1], u)"], "h[1](u) == h[2](u)", witness, h="function_seq") == "refuted"
    assert outcome(["minimizer(h[2], u)"], "False", witness, h="function_seq") == "unconfirmed"


@pytest.mark.parametrize("given", ["subfield(history(2), history(1))", "history(1) == history(2)"])
def test_no_point_makes_the_history_stand_still(given):
    assert outcome([given], "False", {}) == "unconfirmed"


def test_ranges_that_share_a_body_keep_their_own_values():
    cells, random = {t: t * t - 3 for t in range(-1, 5)}, Random(0)
    folds = {"Sum": sum, "Product": prod, "Min": min, "Max": max}
    ranges = [(name, low, high) for name in folds for low in cells for high in cells if low <= high]
    facts = [
        f"{name}(a[t], (t, {low}, {high})) == {folds[name](cells[t] for t in range(low, high + 1))}"
        for name, low, high in random.sample(ranges, len(ranges))
    ]
    assert outcome(facts, "False", {"a": {str(t): value for t, value in cells.items()}}) == "refuted"


def test_a_filtration_must_grow():
    given, show = ["E(X, given=F[1]) == 0"], "X == 0"
    grows = {"X": ["1", "-1"], "F": {"2": ["0", "1"], "...": "constant"}} | COIN
    assert outcome(given, show, grows, F="filtration") == "refuted"
    assert outcome(given, show, grows | {"F": {"2": ["0", "1"]}}, F="filtration") == "unconfirmed"
    assert outcome(given, show, grows | {"F": {"1": ["0", "1"], "...": "constant"}}, F="filtration") == "unconfirmed"


@pytest.mark.parametrize(
    "witness",
    [
        {"x": "1/0"},
        {"x": "1 +"},
        {"x": "x"},
        {"x": 0.1},
        {"x": ["1"]},
        {"T": "1/2"},
        {"a": ["1"]},
        {"a": {"one": "1"}},
        {"u": ["1"], "v": ["1", "2"]},
        {"u": []},
        {"f": ["x**2"]},
        {"X": ["1", "2"]},
        {"X": ["1", "2"], "probabilities": ["1", "0"]},
        {"X": ["1", "2"], "probabilities": ["1/2", "1/3"]},
    ],
)
def test_a_malformed_witness_is_bad_input(witness):
    with pytest.raises(InputError, match="witness"):
        check([], "x + a[T] + inner(u, v) + f(u) + E(X) > 0", witness)
