"""A step's formulas with only such names as a claim file can declare.

A paper's unknown functions can have any sort. Each way in which one is applied becomes a sequence of its own, over the
indices in it. So the step is an instance of the claim, and what proves the claim proves the step.
"""

import re
from collections.abc import Sequence
from functools import cache, reduce
from itertools import count
from unicodedata import normalize

from ..kernel.normal import normal
from ..kernel.printing import KINDS
from ..kernel.sorts import BOOL, FIELD, INT, OUTCOME, REAL, Sort
from ..kernel.terms import OMEGA, ZERO, Term, abstract, fresh, ordered, rebuild, subterms, variable
from ..language.errors import InputError
from ..language.plain import BUILT_IN, RESERVED

_NAMES = {sort: name for name, sort in reversed(KINDS.items())}


def kind_of(sort: Sort) -> str | None:
    """As `let` has it, which is alike for any number of indices."""
    while not isinstance(sort, str) and sort[0] == INT == sort[1][0]:
        sort = sort[1]
    return _NAMES.get(sort)


def _head(term: Term) -> Term:
    return _head(term.args[0]) if term.op == "apply" else term


def _sort(term: Term, indices: int, is_random: bool) -> Sort:
    """Of the name that stands for it."""
    sort = REAL if term.sort == BOOL else term.sort
    return reduce(lambda inner, _: (INT, inner), range(indices), (OUTCOME, sort) if is_random else sort)


class Declarable:
    def __init__(self) -> None:
        self._names: dict[Term, Term] = {}  # for a variable, or for a term with holes
        self._taken = {*RESERVED, *BUILT_IN}
        self._bound: set[Term] = set()
        self._is_foreign = cache(self._find_foreign)

    def __call__(self, term: Term) -> Term:
        """Raises `InputError` if a claim file cannot say it."""
        if term is OMEGA or term in self._bound:
            return term
        if self._is_foreign(term):
            return self._stand_in(term)
        if term.op == "variable":
            return self._name(term, term.value[0], term.sort)
        if term.op == "lambda":
            name = OMEGA if term.sort[0] == OUTCOME else fresh(*term.value)
            self._bound |= {name} - {OMEGA}
            return abstract(name, self(term(name)))
        return rebuild(term, tuple(map(self, term.args)))

    def _find_foreign(self, term: Term) -> bool:
        """Whether it applies a name that cannot be declared, or has a part that no name can stand for."""
        head = _head(term)
        if head.op == "variable" and head is not OMEGA and head not in self._bound and kind_of(head.sort) is None:
            return True
        parts = () if term.op == "lambda" else term.args
        return any(self._is_foreign(x) and kind_of(_sort(x, 1, OMEGA in x.free)) is None for x in parts)

    def _name(self, original: Term, label: str, sort: Sort) -> Term:
        if original not in self._names:
            words = re.findall(r"[A-Za-z0-9]+", normalize("NFKD", label.partition("#")[0]))
            stem = re.sub(r"^(?=\d|$)", "x", "_".join(words)[:40])
            name = next(x for x in (f"{stem}_{n}" if n > 1 else stem for n in count(1)) if x not in self._taken)
            self._taken.add(name)
            self._names[original] = variable(name, sort)
        return self._names[original]

    def _stand_in(self, term: Term) -> Term:
        indices: list[Term] = []
        pattern = self._with_holes(term, indices)
        is_random, indices = OMEGA in pattern.free, indices or [ZERO] * (term.sort == FIELD)
        sort = _sort(term, len(indices), is_random)
        labels = [x.value[0] for x in subterms(term) if x.op == "variable" and x is not OMEGA and x.sort != INT]
        if pattern.free & self._bound or kind_of(sort) is None:
            raise InputError(f"a claim file has no kind for `{labels[0] if labels else term.op}`, as it is used here")
        name = self._name(normal(pattern), "_".join([term.op] * (term.op == "grad") + labels[:3]), sort)
        value = name(*map(self, indices), *[OMEGA] * is_random) if indices or is_random else name
        return value > 0 if term.sort == BOOL else value

    def _with_holes(self, term: Term, indices: list[Term], is_index: bool = False) -> Term:
        if term.sort == INT and not term.reach and (is_index or term.op == "variable"):
            indices.append(term)
            return variable(f"#hole {len(indices)}", INT)
        takes_index = term.op == "apply" and term.args[0].sort[0] == INT
        return rebuild(
            term, tuple(self._with_holes(x, indices, takes_index and i == 1) for i, x in enumerate(term.args))
        )


def declarations(formulas: Sequence[Term]) -> dict[str, str]:
    """The `let` of a claim, with the names of one kind together."""
    kinds: dict[str, list[str]] = {}
    for name in ordered(frozenset().union(*(formula.free for formula in formulas)) - {OMEGA}):
        kinds.setdefault(str(kind_of(name.sort)), []).append(name.value[0])
    return {", ".join(sorted(names)): kind for kind, names in sorted(kinds.items())}
