"""Which symbols are random. Whatever stands under an expectation is, until the paper shows otherwise."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

from ..language.syntax import RELATIONS, Syntax, name, number
from .argument import Argument, Fact
from .forms import DRAWN, bound_letters, counters, defined_symbol, is_declaration, is_mean
from .kinds import Key, key, occurrences, symbols
from .roles import Roles

_OVER = re.compile(r"E_⟦□(⟧| \\sim| in)")


def outside_means(node: Syntax, *, or_conditional: bool = False) -> Syntax:
    """With nothing in place of each expectation. A conditional one stays random, unless it is to go too."""
    if is_mean(node) and (or_conditional or len(node.args) == 1):
        return Syntax("number", (), "1")
    return Syntax(node.op, tuple(outside_means(part, or_conditional=or_conditional) for part in node.args), node.text)


def _limits(formulas: Sequence[Syntax]) -> Iterator[Key]:
    for node in (node for formula in formulas for node in formula.walk() if node.op == "range"):
        yield from (symbol for end in node.args[2:] for symbol in symbols(end) if not symbol[1])


def _sources(equation: Syntax, starts: Collection[Syntax] = ()) -> frozenset[Key]:
    """What its left side is computed from, apart from means and from these starting points."""
    value, bound = equation.args[1], bound_letters(equation)
    found = (x for x in occurrences(outside_means(value)) if x not in starts and (x.args or x.text not in bound))
    return frozenset(filter(None, map(key, found)))


def _unsummed(equation: Syntax) -> frozenset[Key]:
    """The terms of sequences on its right side that no sum runs through."""
    bound = bound_letters(equation)
    cells = (x for x in occurrences(outside_means(equation.args[1])) if x.op == "name")
    return frozenset(filter(None, (key(x) for x in cells if x.args and counters(x).isdisjoint(bound))))


def _rules(definitions: Sequence[Fact]) -> Iterator[Syntax]:
    """The left sides of the update rules."""
    return (x.syntax.args[0] for x in definitions if x.general and x.defines in symbols(x.syntax.args[1]))


def starting_points(argument: Argument) -> set[Syntax]:
    """The first of each sequence of iterates, unless the paper computes it from something."""
    formulas = [formula for part in argument.parts for formula in part.formulas]
    cells = {x for formula in formulas for x in formula.walk() if x.op == "name" and len(x.args) == 1}
    computed = {x.args[0] for x in formulas if x.op == "==" and symbols(x.args[1])}
    iterates = (x for x in _rules(argument.definitions) if x.op == "name" and len(x.args) == 1)
    firsts = ([x for digit in (0, 1) if (x := name(rule.text, number(digit))) in cells][:1] for rule in iterates)
    return {x for first in firsts for x in first} - computed


def _of_members(argument: Argument, fixed: set[Key]) -> set[Key]:
    """Weights and constants that belong to a worker and to no time: in a fixed objective, or as bounds on a mean."""
    times = {x.text for rule in _rules(argument.definitions) for index in rule.args if index.args for x in index.walk()}
    objectives = (x.syntax for x in argument.definitions if x.defines and x.defines[2] and x.defines in fixed)
    bounds = (x.syntax for x in argument.assumptions if x.syntax.op == "<=" and is_mean(x.syntax.args[0]))
    cells = (x for formula in (*objectives, *bounds) for x in occurrences(outside_means(formula.args[1])))
    is_timeless = (x for x in cells if x.op == "name" and all(y.op == "name" and y.text not in times for y in x.args))
    return {symbol for x in is_timeless if times and x.args and (symbol := key(x))}


def _averaged_over(formulas: Sequence[Syntax], is_index: Callable[[str], bool]) -> Iterator[Key]:
    r"""The i of E_i and the u of E_{u \sim D}. The t of E_t is a time, and so is an i that has a successor."""
    nodes = [node for formula in formulas for node in formula.walk()]
    indices = (index for node in nodes if node.op == "name" for index in node.args)
    times = {index.args[0].text for index in indices if index.op == "add"}
    for shape in (node.args[0] for node in nodes if node.op == "field"):
        if (script := _OVER.match(shape.text)) and not (letter := shape.args[0]).args:
            is_time = letter.text in times or (is_index(letter.text) and letter.text not in ("i", "j"))
            if script[1] != "⟧" or not is_time:
                yield letter.text, 0, False


def _fixed(argument: Argument, formulas: Sequence[Syntax], facts: Sequence[Fact], averaged: set[Key]) -> set[Key]:
    """By how the paper uses them."""
    plain = {symbol for formula in formulas for symbol in symbols(formula) if not symbol[1]}
    declared = (x for x in formulas if is_declaration(x) and x.text not in ("vector", "matrix"))
    fixed = {*_limits(formulas)} | _beside_means(argument, formulas)
    fixed |= plain & {symbol for formula in declared for symbol in symbols(formula)}
    fixed |= {x for fact in facts if fact.syntax.op == "class" for x in fact.symbols if x[0] != "i"}
    fixed |= {symbol for symbol in plain if symbol not in averaged or _is_optimal(symbol[0])}
    return fixed | _of_members(argument, fixed)


def random_symbols(argument: Argument, roles: Roles, is_index: Callable[[str], bool]) -> set[Key]:
    formulas = list(dict.fromkeys(formula for part in argument.parts for formula in part.formulas))
    means = [symbols(node.args[0]) for formula in formulas for node in formula.walk() if is_mean(node)]
    said_random = {symbol for symbol, is_random in argument.is_random.items() if is_random}
    said_fixed = argument.is_random.keys() - said_random
    if not means:
        return said_random
    roles.drawn |= {x for formula in formulas if formula.text in ("uniform_on", DRAWN) and (x := key(formula.args[0]))}
    roles.drawn |= {*_averaged_over(formulas, is_index)}
    roles.drawn = (roles.drawn | said_random) - said_fixed
    averaged, starts = set[Key]().union(*means), starting_points(argument)
    letters = {(x, 0, False) for formula in formulas for x in counters(formula) if is_index(x)} - roles.drawn
    certain = letters | said_fixed
    facts = [
        *argument.definitions,
        *argument.assumptions,
        *(x for part in argument.parts for x in (*part.hypotheses, *part.established)),
        *(x for part in argument.parts for x in part.context if x.syntax.op == "class"),
    ]
    fixed = (roles.fixed | certain | _fixed(argument, formulas, facts, averaged)) - roles.drawn
    # The value of one term, as in x_0 = 0, says nothing of the others.
    whole = {(x.defines, _sources(x.syntax)) for x in facts if x.defines and not x.is_one_term}
    while more := {x for x, sources in whole if sources <= fixed and x not in sources} - fixed - roles.drawn:
        fixed |= more
    stated = {x.syntax: x.defines for x in facts if x.defines}
    defined = {*stated.values()}
    others = {x: y for part in argument.parts if part.is_usable for x in part.formulas if (y := defined_symbol(x))}
    equations = stated | {x: symbol for x, symbol in others.items() if symbol not in defined}
    flows = {(y, _sources(x, () if y in averaged else starts)) for x, y in equations.items() if not y[2]}
    # A function is random with a draw in it, as the loss of a round is. The data that it sums over are no draws.
    flows |= {(y, _unsummed(x)) for x, y in stated.items() if y[1] and y[2]}

    def spread(random: set[Key]) -> set[Key]:
        while more := {symbol for symbol, sources in flows if sources & random} - random - certain:
            random |= more
        return random

    random = spread({symbol for formula in formulas for symbol in symbols(formula)} - fixed)
    for inside in sorted(means, key=len):  # one that averages over nothing would be pointless
        if not inside & random:
            free = inside - certain - roles.positive
            cells, calls = {x for x in free - roles.fixed if x[1] and not x[2]}, {x for x in free if x[2]}
            points = {x for x in free - roles.fixed if x[1:] == (0, False) and not _is_optimal(x[0])}
            if points and all(x in defined and x in fixed and not x[1] for x in calls):  # as w in E f(w)
                calls = calls and points
            random = spread(random | (cells or calls or free - roles.fixed or free))
    return random


def _is_optimal(text: str) -> bool:
    """Whether it is marked as x^* is."""
    return re.fullmatch(r"(?:.(?:bf)?|theta|mu|lambda|phi)s|.*(?:inf|opt|_min|_max)", text) is not None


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
