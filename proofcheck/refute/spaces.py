"""Product spaces: each uniform index and each independent variable reads its own digit of the outcome."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..kernel.point import Cell


class Digits:
    """The first is the most significant, as is the first step of a filtration."""

    def __init__(self, outcomes: int, offset: int) -> None:
        self.outcomes, self.offset, self.used = outcomes, offset, 1
        self.of: dict[Cell, list[int]] = {}  # the digit at each outcome, by a cell without its outcome

    def assign(self, cell: Cell, base: int) -> list[int]:
        """Once no digit is left, the offset plus the last two: it is independent of each, though not of both.

        After one digit and with an offset, it never equals that digit, as in sampling without replacement.
        """
        if cell not in self.of:
            if self.outcomes % (self.used * base) == 0:
                self.used *= base
                self.of[cell] = [outcome * self.used // self.outcomes % base for outcome in range(self.outcomes)]
            else:
                last = list(self.of.values())[-2:]
                self.of[cell] = [(self.offset + sum(x[i] for x in last)) % base for i in range(self.outcomes)]
        return self.of[cell]


def are_independent(first: Sequence[Any], second: Sequence[Any]) -> bool:
    """Of two lists of labels, with outcomes equally likely."""
    left, right, both = Counter(first), Counter(second), Counter(zip(first, second, strict=True))
    return all(both[x, y] * len(first) == left[x] * right[y] for x in left for y in right)
