"""What the links of one chain say of each other."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..report.paper import PaperStep
from .argument import Step

RISES = {"<=": True, "<": True, ">=": False, ">": False}


def chains(steps: Sequence[Step]) -> Iterator[list[Step]]:
    followed = {step.follows for step in steps}
    for last in (step for step in steps if step not in followed):
        chain = [last]
        while chain[0].follows:
            chain.insert(0, chain[0].follows)
        yield chain


def _rises(step: Step) -> bool | None:
    """None for an equation, and for a comparison with a number, which is often a remark on the side."""
    syntax = step.link.syntax
    is_link = syntax is not None and not step.assumed_as and all(side.op != "number" for side in syntax.args)
    return RISES.get(syntax.op) if syntax and is_link else None


def turning(steps: Sequence[Step]) -> Iterator[tuple[Step, ...]]:
    """For each chain of inequalities in which one points the other way, those that it may be, the likeliest first."""
    run = Counter((step.part, _rises(step)) for step in steps)
    for chain in chains(steps):
        up, down = ([step for step in chain if _rises(step) is way] for way in (True, False))
        if len(up) == len(down) == 1:
            yield tuple(sorted((*up, *down), key=lambda step: (run[step.part, _rises(step)], -step.position)))
        elif min(len(up), len(down)) == 1:
            yield tuple(up if len(up) == 1 else down)


def with_turn(suspects: Sequence[Step], results: Mapping[Step, PaperStep]) -> dict[Step, PaperStep]:
    """Nothing follows from such a chain, whether or not each link is true."""
    verdicts = {step: results[step].verdict for step in suspects if step in results}
    culprit = next((step for step, verdict in verdicts.items() if verdict in ("unchecked", "conditional")), None)
    if culprit is None or "suspect" in verdicts.values():
        return {}
    reason = "it points the other way from the rest of its chain"
    unproved = replace(results[culprit], uses=(), conventions=(), needs=())
    return {culprit: replace(unproved, verdict="suspect", reason=reason, repair="the opposite inequality")}


def blamed(step: Step, result: PaperStep, side: int | None, before: PaperStep | None) -> PaperStep:
    """A slip on the left of a link stands on the line before, and is reported once."""
    is_on_left = step.link.syntax is not None and side == (RISES.get(step.link.syntax.op) is False)
    if before is None or result.verdict != "suspect" or not is_on_left:
        return result
    if before.verdict == "suspect":
        reason = f"it starts from the slip at {before.location}"
        return replace(result, verdict="unchecked", reason=reason, repair=None, counterexample=None)
    return replace(result, reason=f"{result.reason}, in the side that it takes from {before.location}")
