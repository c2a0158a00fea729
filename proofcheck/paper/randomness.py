"""Which symbols are random. Whatever stands under an expectation is, until the paper shows otherwise."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ..language.syntax import RELATIONS, Syntax
from .argument import Argument
from .forms import counters, defined_symbol, is_declaration, is_mean
from .kinds import Key, key, occurrences, symbols
from .roles import Roles


def outside_means(node: Syntax, *, or_conditional: bool = False) -> Syntax:
    """With nothing in place of each expectation. A conditional one stays random, unless it is to go too."""
    if is_mean(node) and (or_conditional or len(node.args) == 1):
        return Syntax("number", (), "1")
    return Syntax(node.op, tuple(outside_means(part, or_conditional=or_conditional) for part in node.args), node.text)


def _limits(formulas: Sequence[Syntax]) -> Iterator[Key]:
    for node in (node for formula in formulas for node in formula.walk() if node.op == "range"):
        yield from (symbol for end in node.args[2:] for symbol in symbols(end) if not symbol[1])


def random_symbols(argument: Argument, roles: Roles, is_index: Callable[[str], bool]) -> set[Key]:
    formulas = list(dict.fromkeys(formula for part in argument.parts for formula in part.formulas))
    means = [node for formula in formulas for node in formula.walk() if is_mean(node)]
    said_random = {symbol for symbol, is_random in argument.is_random.items() if is_random}
    said_fixed = argument.is_random.keys() - said_random
    if not means:
        return said_random
    roles.drawn |= {x for formula in formulas if formula.text == "uniform_on" and (x := key(formula.args[0]))}
    roles.drawn = (roles.drawn | said_random) - said_fixed
    everything = {symbol for formula in formulas for symbol in symbols(formula)}
    averaged = {symbol for mean in means for symbol in symbols(mean.args[0])}
    letters = {
        (letter, 0, False) for formula in formulas for letter in counters(formula) if is_index(letter)
    } - roles.drawn
    facts = [
        *argument.definitions,
        *argument.assumptions,
        *(x for part in argument.parts for x in (*part.hypotheses, *part.established)),
        *(x for part in argument.parts for x in part.context if x.syntax.op == "class"),
    ]
    definitions = [
        (symbol, symbols(outside_means(formula.args[1]))) for formula in formulas if (symbol := defined_symbol(formula))
    ]
    stated = {(fact.defines, symbols(outside_means(fact.syntax.args[1]))) for fact in facts if fact.defines}

    fixed = roles.fixed | said_fixed | letters | {*_limits(formulas)}
    fixed |= {
        symbol
        for formula in formulas
        if is_declaration(formula) and formula.text not in ("vector", "matrix")
        for symbol in symbols(formula)
        if not symbol[1]
    }
    fixed |= {
        symbol for fact in facts if fact.syntax.op == "class" for symbol in symbols(fact.syntax) if symbol[0] != "i"
    }
    fixed |= {symbol for symbol in everything if not symbol[1] and symbol not in averaged}
    fixed |= {symbol for symbol in everything if not symbol[1] and _is_optimal(symbol[0])}
    fixed |= _beside_means(argument, formulas)
    fixed -= roles.drawn
    for _ in range(len(stated)):
        more = (
            {symbol for symbol, sources in stated if symbol and sources - {symbol} <= fixed and symbol not in sources}
            - fixed
            - roles.drawn
        )
        if not more:
            break
        fixed |= more
    random = everything - fixed
    for mean in means:  # one that averages over nothing would be pointless
        if not (inside := symbols(mean.args[0])) & random:
            candidates = inside - letters - roles.positive
            random |= {symbol for symbol in candidates if symbol[2]} or candidates - roles.fixed or inside
    random, letters = random - said_fixed, letters | said_fixed
    is_defined = {symbol for symbol, _ in stated}
    sources = [
        *stated,
        *((symbol, found) for symbol, found in definitions if symbol not in is_defined and not symbol[2]),
    ]
    while (
        more := {symbol for symbol, found in sources if symbol and found & random and not symbol[2]} - random - letters
    ):
        random |= more
    return random


def _is_optimal(name: str) -> bool:
    """Whether it is marked as x^* is."""
    stem = name.removesuffix("s")
    return (
        stem != name and (len(stem.removesuffix("bf")) == 1 or stem in ("theta", "mu", "lambda", "phi"))
    ) or name.endswith(("_inf", "_opt", "_min", "_max", "inf", "opt"))


def _beside_means(argument: Argument, formulas: Sequence[Syntax]) -> set[Key]:
    """Those that bound a plain expectation in a statement, and the functions that do so anywhere."""
    statements = [fact.syntax for part in argument.parts for fact, _ in part.conclusions] + [
        x.syntax for x in argument.assumptions
    ]
    found: Counter[Key] = Counter()
    for formula in formulas:
        means = [node for node in formula.walk() if is_mean(node)]
        if formula.op in RELATIONS and means:
            is_plain = all(len(mean.args) == 1 for mean in means)
            for node in occurrences(outside_means(formula, or_conditional=True)):
                symbol = key(node) or ("", 0, False)
                if (symbol[2] or not symbol[1]) and (is_plain or not symbol[1]):
                    found[symbol] += 2 if formula in statements else 1
    return {symbol for symbol, count in found.items() if count > 1 + (not symbol[2])} | {
        symbol
        for formula in statements
        if any(map(is_mean, formula.walk()))
        for symbol in symbols(outside_means(formula, or_conditional=True))
        if not symbol[1]
    }
