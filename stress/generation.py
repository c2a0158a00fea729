"""An endless, seeded stream of distinct claims, grown from the files in `patterns`.

Each file but holes.txt is a family. A line reads `true: given; given |- show`. It starts with `false:` if each way of
filling its holes makes it false or undefined, and with `maybe:` if some do.
Holes with the same kind and number are filled alike, and others independently.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import cycle
from pathlib import Path
from random import Random

from .claims import Claim
from .near_misses import near_miss

NEAR_MISSES = 2  # tried for each claim that a pattern gives
MAX_LENGTH = 260  # characters, which keeps the searches short
MAX_DEPTH = 2  # of holes within holes, from which on only the plainest choices are taken

LABELS = {"true": True, "false": False, "maybe": None}

_FOLDER = Path(__file__).parent / "patterns"
_INNERMOST_HOLE = re.compile(r"\$([A-Za-z]+)(\d?)(?:\{([^{}$]*)\}|(?![\w{]))")
_ARGUMENT = re.compile(r"(?<! )@|@(?! )")  # between two spaces it is a product of matrices
_NEEDS_NO_BRACKETS = re.compile(r"[\w.@]+(\[[^\[\]]*\]|\([^()]*\))?|[<>=!]+")


def _lines(name: str) -> list[list[str]]:
    lines = (_FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split(": ", 1) for line in lines if line and not line.startswith("#")]


CHOICES = {kind: choices.split(" | ") for kind, choices in _lines("holes")}
PATTERNS = {path.stem: _lines(path.stem) for path in sorted(_FOLDER.glob("*.txt")) if path.stem != "holes"}


@cache
def _plainest(kind: str) -> list[str]:
    fewest = min(choice.count("$") for choice in CHOICES[kind])
    return [choice for choice in CHOICES[kind] if choice.count("$") == fewest]


def _bracketed(text: str) -> str:
    return text if _NEEDS_NO_BRACKETS.fullmatch(text) else f"({text})"


class _Filling:
    """The holes of one claim, and the givens that their choices need."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._chosen: dict[tuple[str, str], str] = {}
        self.givens: list[str] = []

    def fill(self, text: str, depth: int = 0) -> str:
        while hole := _INNERMOST_HOLE.search(text):
            kind, number, argument = hole.groups()
            if not number or (kind, number) not in self._chosen:
                self._chosen[kind, number] = self._choose(kind, depth)
            filled = _ARGUMENT.sub(_bracketed(argument or ""), self._chosen[kind, number])
            text = text[: hole.start()] + _bracketed(filled) + text[hole.end() :]
        return text

    def _choose(self, kind: str, depth: int) -> str:
        is_plain = self._random.random() * MAX_DEPTH < depth
        choice, *givens = self._random.choice(_plainest(kind) if is_plain else CHOICES[kind]).split(" where ")
        self.givens += givens
        return self.fill(choice, depth + 1)


def from_pattern(family: str, label: str, pattern: str, random: Random) -> Claim:
    filling = _Filling(random)
    premises, _, show = filling.fill(pattern).rpartition(" |- ")
    givens = dict.fromkeys(filter(None, [*filling.givens, *premises.split("; ")]))
    return Claim(family, tuple(givens), show, is_true=LABELS[label])


def claims(seed: int, only: str = "") -> Iterator[Claim]:
    """Each claim that a pattern gives is followed by its near misses."""
    random, seen = Random(seed), set[str]()
    families = [family for family in PATTERNS if re.search(only, family)]
    if not families:
        raise SystemExit(f"no family matches {only!r}; they are {', '.join(PATTERNS)}")
    for family in cycle(families):
        label, pattern = random.choice(PATTERNS[family])
        original = from_pattern(family, label, pattern, random)
        if original.content in seen or sum(map(len, (*original.given, original.show))) > MAX_LENGTH:
            continue
        for claim in (original, *(near_miss(original, random) for _ in range(NEAR_MISSES))):
            if claim.content not in seen:
                seen.add(claim.content)
                yield claim
