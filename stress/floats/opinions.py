"""A proved claim is tried at random values, and a counterexample is worked through again as a reader would."""

from collections.abc import Mapping
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from ..claims import Claim
from .reading import compiled
from .values import NEAR, Unclear, draw
from .world import APPROXIMATE, World

SAMPLES, TRIES = 6, 8  # for a claim, and for each of its givens in a sample
PERIOD = 5  # of a sequence, apart from its decay
LOST_IN_ROUNDING = "1e-30"


def _parts(kind: str) -> tuple[bool, str]:
    """Whether it is random, and the kind of one value."""
    plain = kind.removesuffix("seq").removeprefix("random").strip("_")
    return kind.startswith("random"), plain or "real"


class _Drawn(World):
    """Values are drawn when they are first read. The four outcomes are two fair coins, which a variable may follow."""

    def __init__(self, let: Mapping[str, str], random: Random) -> None:
        super().__init__(random.randint(1, 2), [0.25] * (4 if "random" in str(let) else 1))
        self._let, self._random = let, random
        self.values: dict[tuple[str, int | str | None], Any] = {}

    def value(self, name: str, index: int | None = None) -> Any:
        (is_random, kind), key = _parts(self._let.get(name, "real")), (name, index and index % PERIOD)
        if key not in self.values:
            values = [draw(kind, self.size, self._random) for _ in range(4 if is_random else 1)]
            if is_random and kind == "int" and self._random.random() < 0.7:
                values = [1, 2, 3, 4]
            places = self._random.choice(["0123", "0011", "0101", "0110"]) if is_random else "0000"
            self.values[key] = [values[int(place)] for place in places]
        found = self.values[key][self.outcome]
        if index is None or kind != "real" or not self.values.setdefault((name, "decays"), self._random.random() < 0.3):
            return found
        return found / 2 ** abs(index)

    def meets(self, given: str) -> bool:
        fixed = self.values
        for _ in range(TRIES):
            self.values = dict(fixed)
            with suppress(Unclear):
                if self.holds(given):
                    return True
            if len(self.values) == len(fixed) or self.slack >= APPROXIMATE:
                break
        return False


def sampled(claim: Claim, random: Random) -> tuple[bool | None, str]:
    """False and the values if the claim fails at some, True if it held at each, and None if none could be judged."""
    opinion = None
    for _ in range(SAMPLES if LOST_IN_ROUNDING not in claim.content else 0):
        world = _Drawn(claim.let, random)
        with suppress(Unclear):
            if all(map(world.meets, claim.given)):
                if not world.holds(claim.show):
                    return False, str(world.values)
                opinion = True
        if world.slack >= APPROXIMATE and (opinion or not world.values):  # these are slow
            break
    return opinion, ""


class _Formula:
    """A set, a function, an operator or a norm, of which only what its formula says outright is known."""

    def __init__(self, world: World, written: str | list[str]) -> None:
        self._world, self._written = world, written

    def __call__(self, u: Any) -> Any:
        x = (u + np.zeros(self._world.size))[0 if self._world.size == 1 else slice(None)]
        if isinstance(self._written, str):
            return compiled(self._written, "x")(self._world, x)
        return np.array([compiled(part, "x")(self._world, x) for part in self._written], float)

    member = __call__

    def __getattr__(self, _: str) -> Any:
        raise Unclear


class _Written(World):
    def __init__(self, let: Mapping[str, str], point: Mapping[str, Any], size: int) -> None:
        super().__init__(size, [1])
        self._let, self._point = let, point
        self.probabilities = self._read(point.get("probabilities", ["1"]))

    def _read(self, written: Any) -> Any:
        if isinstance(written, list):
            return np.array([*map(self._read, written)])
        self.slack = max(self.slack, NEAR * (len(written) > 5))
        return compiled(written)(self)

    def value(self, name: str, index: int | None = None) -> Any:
        (is_random, kind), written = _parts(self._let.get(name, "real")), self._point.get(name)
        if written is None or kind in ("function", "filtration"):
            raise Unclear
        if index is not None:
            if not isinstance(written, dict) or "..." in written:
                raise Unclear
            if str(index) not in written:
                return np.zeros(self.size) if kind == "vector" else 0
            written = written[str(index)]
        if kind in ("real", "int", "vector", "matrix"):
            return self._read(written[self.outcome] if is_random else written)
        return _Formula(self, written)


def _dimension(claim: Claim, point: Mapping[str, Any]) -> int:
    for name, kind in claim.let.items():
        if _parts(kind)[1] in ("vector", "matrix", "operator") and (written := point.get(name)):
            written = next(iter(written.values())) if isinstance(written, dict) else written
            if isinstance(array := written[0] if _parts(kind)[0] else written, list) and len(array) <= 2:
                return len(array)
            raise Unclear
    text = claim.content + str(point)
    if any(word in text for word in ("vector", "dimension", "Vector", "identity", "coordinate")):
        raise Unclear
    return 1


def at_counterexample(claim: Claim, point: Mapping[str, Any], verdict: str) -> bool | None:
    """Whether the point does what the verdict says."""
    with suppress(Unclear):
        if LOST_IN_ROUNDING not in claim.content:
            world = _Written(claim.let, point, _dimension(claim, point))
            failure = {"refuted": False, "undefined": None}[verdict]
            return all(map(world.holds, claim.given)) and world.holds(claim.show) is failure
    return None
