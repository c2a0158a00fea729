"""Once the means along a process are named as sequences of numbers, what is left is a plain claim about those."""

from collections.abc import Sequence

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import FIELD, FUNCTION, INT, OUTCOME, VECTOR
from ...kernel.terms import Term, abstract, ordered, rebuild, substitute, subterms
from ..engine.context import Context
from ..engine.derive import as_instance, conclude
from ..engine.instances import slots
from ..engine.scope import fresh
from ..engine.search import Search
from ..engine.shapes import comparison, constant, mentions

NAMED = ("expectation", "inner", "norm", "value", "convex_value")


def _plain_facts(context: Context) -> list[Theorem]:
    """Those that say nothing of random variables."""
    facts = (fact for formula, fact in context.known.items() if formula.op != "and")
    return [x for x in facts if not any(part.sort in (OUTCOME, FIELD) for part in subterms(x.conclusion))]


def among_numbers(context: Context, formula: Term) -> Context:
    """The context without what it says of random variables, if the formula has none. Samples are easier found there."""
    if mentions(formula, "expectation"):
        return context
    return context.remember("among numbers", lambda: Context(context.search).extend(*_plain_facts(context)))


def _has_vectors(formula: Term) -> bool:
    return any(part.sort in (VECTOR, FUNCTION) for part in subterms(formula))


class _Names:
    def __init__(self) -> None:
        self.values: dict[Term, Term] = {}

    def _of_mean(self, mean: Term) -> Term:
        indices = [index for _, index in slots(mean) if index.sort == INT]
        for name, value in self.values.items():
            for named in [name(index) for index in indices] if value.op == "lambda" else [name]:
                if normal(substitute(named, {name: value})) is mean:
                    return named
        for index in indices:
            for t in (t for t in ordered(index.free) if constant(index - t) is not None):
                name = fresh("e", (INT, mean.sort))
                self.values[name] = normal(abstract(t, substitute(mean, {t: 2 * t - index})))
                return name(index)
        self.values[name := fresh("e", mean.sort)] = mean
        return name

    def named(self, term: Term) -> Term:
        if not any(mentions(term, op) for op in NAMED):
            return term
        if term.op in NAMED:
            return self._of_mean(term)
        if term.op == "lambda":
            t = fresh("t", term.value[1])
            return abstract(t, self.named(normal(term(t))))
        return rebuild(term, tuple(map(self.named, term.args)))


def as_sequences(context: Context, goal: Term, facts: Sequence[Theorem], effort: int) -> Theorem | None:
    """The goal from these facts about means, of which the general ones come first, and the givens about numbers."""
    names = _Names()
    numbers = (x for x in _plain_facts(context) if comparison(x.conclusion) or not _has_vectors(x.conclusion))
    stated = {normal(names.named(fact.conclusion)): fact for fact in (*facts, *numbers)}
    named = normal(names.named(goal))
    if not (found := Context(Search(context.search.tools)).assume(*stated).prove(named, effort)):
        return None
    return conclude(goal, as_instance(found, names.values), *(stated[x] for x in ordered(found.hypotheses)))
