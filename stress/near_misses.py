"""One small slip in a claim, of the kinds that authors make. The result may be true or false."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from .claims import Claim

Slip = Callable[[Claim], Iterator[Claim]]


def _rewriting(pattern: str, replacements: Callable[[str], list[str]]) -> Slip:
    """Replace one match, in a given or in the conclusion."""

    def slip(claim: Claim) -> Iterator[Claim]:
        lines = (*claim.given, claim.show)
        for position, line in enumerate(lines):
            for match in re.finditer(pattern, line):
                for new in replacements(match[0]):
                    changed = list(lines)
                    changed[position] = line[: match.start()] + new + line[match.end() :]
                    yield replace(claim, given=tuple(changed[:-1]), show=changed[-1])

    return slip


def _swapping(*groups: str) -> Slip:
    """Replace a word or a sign by another of its group."""
    others = {old: [new for new in group.split() if new != old] for group in groups for old in group.split()}
    words = (rf"\b{old}\b" if old.isalpha() else f"(?<= ){re.escape(old)}(?= )" for old in others)
    return _rewriting("|".join(words), others.__getitem__)


def _dropped_given(claim: Claim) -> Iterator[Claim]:
    return (replace(claim, given=tuple(kept for kept in claim.given if kept != given)) for given in claim.given)


def _forgotten_integer(claim: Claim) -> Iterator[Claim]:
    if not re.search(r"\[|\([tk], |coordinate", " ".join((*claim.given, claim.show))):  # these need integers
        yield from (replace(claim, loosened=name) for name, kind in claim.let.items() if kind == "int")


def _with_margin(sign: str) -> list[str]:
    return [f" {way} {gap}{sign}" for way in "+-" for gap in ("0.01", "1e-30")]


def _shifted(end: str) -> list[str]:
    return [f" {way} 1]" if end == "]" else f"{end} {way} 1" for way in "+-"]


SLIPS: dict[str, Slip] = {
    "constant": _rewriting(r"(?<![\w.])\d+(?![\w.])", lambda n: [str(int(n) + 1), str(abs(int(n) - 1))]),
    "margin": _rewriting(r" [<>]=? ", _with_margin),
    "strictness": _swapping("< <=", "> >="),
    "direction": _swapping("<= >=", "< >", "== !="),
    "dropped given": _dropped_given,
    "index": _rewriting(r"\]|(?<=\([tk], )[^,]+(?=,)", _shifted),
    "function": _swapping("exp cosh sinh tanh", "sin cos", "sqrt log abs", "min max", "Min Max", "floor ceiling"),
    "operator": _swapping("+ -", "and or", "Sum Product", "smooth strongly_convex"),
    "structure": _swapping("psd pd symmetric", "lambda_min lambda_max trace det", "transpose inverse", "Sup Inf"),
    "class": _swapping("lipschitz cocoercive strongly_monotone"),
    "integer": _forgotten_integer,
}


def near_miss(claim: Claim, random: Random) -> Claim:
    """The claim itself if no slip applies."""
    for slip in random.sample(list(SLIPS.values()), len(SLIPS)):
        if slipped := list(slip(claim)):
            return replace(random.choice(slipped), is_true=None)
    return claim
