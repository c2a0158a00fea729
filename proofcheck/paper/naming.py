"""A paper may use one letter for several things, as f for the average of the f_i. Their indices tell them apart."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ..kernel.printing import Printer
from ..kernel.sorts import INT, Sort
from ..kernel.terms import Term, ordered, variable


def _index_count(sort: Sort) -> int:
    return 1 + _index_count(sort[1]) if sort[0] == INT else 0


class PaperPrinter(Printer):
    """Prints them all by that letter, as the paper does."""

    def __init__(self, terms: Iterable[Term]) -> None:
        super().__init__(terms)
        plain = [name for name in self.names if "#" not in name.value[0]]
        for name in plain:
            alike = [x for x in plain if x.value[0] == name.value[0]]
            if len({_index_count(x.sort) for x in alike}) == len(alike):
                self.names[name] = self.names[alike[0]]


def printed(term: Term) -> str:
    return PaperPrinter([term])(term)


def untagged(point: dict[str, Any]) -> dict[str, Any]:
    """Without the tags that keep names apart, unless two would then be one."""
    plain = {name: re.sub(r"#\w+$", "", name) for name in point}
    counts = Counter(plain.values())
    return {plain[name] if counts[plain[name]] == 1 else name: value for name, value in point.items()}


def apart(formulas: Iterable[Term]) -> dict[Term, Term]:
    """New names for all but the first of each letter, since a point lists its values by name."""
    alike: dict[str, list[Term]] = {}
    for name in sorted(ordered(frozenset().union(*(x.free for x in formulas))), key=lambda x: _index_count(x.sort)):
        alike.setdefault(name.value[0], []).append(name)
    return {x: variable(f"{label}#{n}", x.sort) for label, names in alike.items() for n, x in enumerate(names) if n}
