"""Givens that no point can list, such as an endless random run, are met wherever a proved claim says so.

Going back through such claims, each one's conclusion is traded for its givens. A point then has to meet what is left.
"""

from collections.abc import Iterator, Sequence

from .certificate import Proved
from .errors import KernelError
from .normal import normal
from .sorts import OUTCOME
from .statement import Statement, finiteness, is_random_variable
from .terms import OMEGA, TRUE, Term, ordered, rebuild, variable


def parts(formula: Term) -> list[Term]:
    """Formulas that are all defined and true, almost surely, exactly if this one is."""
    if formula.op == "and":
        return [part for conjunct in formula.args for part in parts(conjunct)]
    if formula.op == "almost_surely" and OMEGA not in formula.free:
        return parts(formula.args[0](OMEGA))
    if formula.op in ("forall", "forall_in", "forall_from") and formula.args[0].args[0].op == "and":
        body, *ends = formula.args
        return [part for each in body.args[0].args for part in parts(rebuild(formula, (rebuild(body, (each,)), *ends)))]
    return [] if formula is TRUE else [formula]


def requirements(statement: Statement) -> list[Term]:
    formulas = (*statement.given, *map(finiteness, statement.finite))
    return [part for formula in formulas for part in parts(formula)]


def openings(show: Term) -> Iterator[tuple[tuple[Term, ...], list[Term]]]:
    """What a conclusion says: as it stands, and then with a name for each further thing that it says exists."""
    names: tuple[Term, ...] = ()
    facts = parts(show)
    yield names, facts
    while facts and facts[-1].op == "exists" and OMEGA not in facts[-1].free:  # or the witness may vary by outcome
        body = facts[-1].args[0]
        name = variable(*body.value)
        if name.sort == OUTCOME or any(name in fact.free for fact in facts):
            return
        names, facts = (*names, name), [*facts[:-1], *parts(body(name))]
        yield names, facts


def left_to_meet(statement: Statement, lemmas: Sequence[Proved]) -> Statement:
    """Givens such that, if some values meet them, then some values meet all that the statement assumes."""
    needed = dict.fromkeys(requirements(statement))
    for lemma in reversed(lemmas):
        if lemma.trust != "certificate":
            raise KernelError(f"the claim {lemma.name} rests on a solver's word")
        names, facts = max(openings(lemma.statement.show), key=lambda opening: len(needed.keys() & opening[1]))
        needed = dict.fromkeys([*requirements(lemma.statement), *(x for x in needed if x not in facts)])
        for formula in needed:  # the names take the values that exist, so nothing else may be asked of them
            for name in ordered(formula.free.intersection(names)):
                raise KernelError(
                    f"the claim {lemma.name} chooses `{name.value[0]}`, and no claim concludes `{formula}`"
                )
        for name in names:
            if not any(normal(is_random_variable(name)) is normal(fact) for fact in (TRUE, *reversed(facts))):
                raise KernelError(f"the claim {lemma.name} does not say that `{name.value[0]}` is measurable")
    return Statement(tuple(needed), TRUE)
