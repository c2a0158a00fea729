"""Ways to alter a certificate. The aimed ones try to get a false statement accepted."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from random import Random

from proofcheck.kernel import rules
from proofcheck.kernel.certificate import Json, inferences, replay_proof, write_certificate, write_claim, write_proof
from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.normal import negate, normal
from proofcheck.kernel.rules import Theorem
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import FALSE, ONE, ZERO, Term, ordered

from . import edits
from .certifying import by_a_citation, by_a_step, citing_itself, plain, restated


@dataclass
class Original:
    """A proved statement, and a refuted one that is as near to it as any at hand."""

    statement: Statement
    theorem: Theorem
    false: Statement

    @cached_property
    def texts(self) -> list[str]:
        shapes = [plain(self.statement, self.theorem)] * 4 + [by_a_step(self.statement, self.theorem)]
        with suppress(KernelError):
            shapes.append(by_a_citation(self.statement, self.theorem))
        return list(map(json.dumps, shapes))

    @cached_property
    def by_rule(self) -> list[list[Theorem]]:
        found: dict[str, list[Theorem]] = {}
        for theorem in inferences(self.theorem):
            found.setdefault(theorem.rule, []).append(theorem)
        return [theorems for rule, theorems in found.items() if rule != "assume"] or [[self.theorem]]


# The altered file, or None if there was nothing to alter. It may also raise `KernelError` to say so.
Alteration = Callable[[Original, Random], str | None]


def _edited(edit: edits.Edit) -> Alteration:
    def alter(original: Original, random: Random) -> str | None:
        certificate = json.loads(text := random.choice(original.texts))
        edit(certificate, random)
        return altered if (altered := json.dumps(certificate)) != text else None

    return alter


def _cut_off(original: Original, random: Random) -> str:
    text = random.choice(original.texts)
    return text[: random.randrange(len(text))]


def _drop_given(certificate: Json, random: Random) -> None:
    statement = random.choice(certificate["claims"])["statement"]
    if listed := statement["given"] or statement["finite"]:
        del listed[random.randrange(len(listed))]


def _swapped_statement(original: Original, random: Random) -> str:
    """The false statement stands in for the true one, or follows it as if it were cited or a step."""
    proof = write_proof(original.theorem)
    lemma = write_claim("lemma", original.statement, proof)
    assumed = write_proof(rules.assume(original.false.goal))
    claims = random.choice(
        [
            [write_claim("claim", original.false, proof)],
            [lemma, write_claim("claim", original.false, proof, cites=[0])],
            [write_claim("claim", original.false, assumed, [(original.statement.show, proof)])],
            [write_claim("claim", original.false, assumed, [(original.false.show, proof)])],
        ]
    )
    return json.dumps(write_certificate(claims))


def _circular(original: Original, random: Random) -> str:
    """The false statement rests on itself: as a step, as its own citation, or through a later entry."""
    false, lemma = original.false, write_claim("lemma", original.statement, write_proof(original.theorem))
    if random.random() < 0.3:
        assumed = write_proof(rules.assume(false.goal))
        return json.dumps(write_certificate([write_claim("claim", false, assumed, [(false.show, assumed)] * 2)]))
    proof, copies = citing_itself(false), random.randint(1, 2)
    claims = [write_claim("claim", false, proof, cites=[random.randint(-2, 2)]) for _ in range(copies)]
    return json.dumps(write_certificate([lemma] * random.randint(0, 1) + claims))


def _unchecked(rule: str, *arguments: object) -> Theorem:
    """A row that has not been past its rule. Only its arguments are written out."""
    return Theorem(frozenset(), FALSE, rule, arguments)


def _forged_row(original: Original, random: Random) -> str:
    """The false statement, with the true one's proof and a last step that some rule is asked to vouch for."""
    goal, givens = normal(original.false.goal), [rules.assume(formula) for formula in original.false.hypotheses]
    known = [original.theorem, *givens]
    literals = [*(theorem.conclusion for theorem in givens), negate(goal)]
    parts = [part for formula in literals for part in (formula.args if formula.op == "and" else [formula])]
    relations = [part for part in parts if part.op in ("le", "lt", "eq", "not")]
    summands = [(random.choice([ONE, ONE, -ONE, ZERO]), ONE, [position]) for position in range(len(relations))]
    name: Term = random.choice(ordered(goal.free) or [ZERO])
    forgery = random.choice(
        [
            _unchecked("deduce", goal, known),
            _unchecked("deduce", goal, givens),
            _unchecked("discharge", rules.assume(goal), random.choice(literals)),
            _unchecked("incompatible", relations, summands),
            _unchecked("enclosure", goal, [], random.choice([[], [-1]]), random.randrange(3), 64),
            _unchecked("enclosure", goal, [(name, ZERO, ONE)], random.choice([[-1], [0, -1]]), 1, 64),
            _unchecked("instantiate", _unchecked("generalise", random.choice(known), name), random.choice([ZERO, ONE])),
            _unchecked("solver", goal, "z3"),
        ]
    )
    return json.dumps(plain(original.false, _unchecked("deduce", goal, [forgery, *givens])))


def _last_argument(proof: Json, random: Random) -> None:
    edits.argument_of(proof["inferences"][-1], random)


_BEFORE_RESTATING = (
    *(edits.coefficient, edits.operation, edits.sort_everywhere, edits.name, edits.binder_index, edits.subterm),
    *(edits.rule, _last_argument, _last_argument),
)


def _restated_row(original: Original, random: Random) -> str | None:
    """One inference is changed, and the statement becomes whatever the kernel then makes of it."""
    theorem = random.choice(random.choice(original.by_rule))
    proof = json.loads(text := json.dumps(write_proof(theorem)))
    random.choice(_BEFORE_RESTATING)(proof, random)
    if json.dumps(proof) == text:
        return None
    try:
        theorem, on_solver = replay_proof(proof)
    except KernelError:
        certificate = restated(theorem)
        certificate["claims"][0]["proof"] = proof
        return json.dumps(certificate)
    return None if on_solver else json.dumps(restated(theorem))


ALTERATIONS: dict[str, Alteration] = {
    # Blind.
    "coefficient": _edited(edits.coefficient),
    "operation": _edited(edits.operation),
    "sort": _edited(edits.sort),
    "binder index": _edited(edits.binder_index),
    "subterm": _edited(edits.subterm),
    "rule name": _edited(edits.rule),
    "argument of a rule": _edited(edits.argument),
    "dropped row": _edited(edits.dropped_row),
    "reordered rows": _edited(edits.reordered_rows),
    "wrong type": _edited(edits.junk),
    "cut off": _cut_off,
    # Aimed.
    "dropped given": _edited(_drop_given),
    "swapped statement": _swapped_statement,
    "circular": _circular,
    "forged row": _forged_row,
    "coefficient throughout": _edited(edits.coefficient_everywhere),
    "operation throughout": _edited(edits.operation_everywhere),
    "sort throughout": _edited(edits.sort_everywhere),
    "name throughout": _edited(edits.name_everywhere),
    "restated row": _restated_row,
}
WEIGHTS = dict.fromkeys(ALTERATIONS, 1) | {"forged row": 2, "restated row": 10}
