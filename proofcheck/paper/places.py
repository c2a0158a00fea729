"""Where a comment stands in a paper: in which block, section and display, and before which steps."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from functools import cached_property

from ..language.document.outline import Block, Heading, Outline, blocks
from ..language.document.pieces import Comment
from ..language.errors import Location
from .argument import Step

Order = tuple[float, ...]  # the lines that load a file, and then a line of it


class Places:
    def __init__(self, outline: Outline, steps: Sequence[Step]) -> None:
        self._outline, self._unordered = outline, steps

    def order(self, place: Location) -> Order:
        site = self._outline.loaded_at.get(place.file)
        return (*(self.order(site) if site else ()), place.line or 0)

    @cached_property
    def _steps(self) -> list[Step]:
        return sorted(self._unordered, key=lambda step: self.order(step.location))

    @cached_property
    def _spans(self) -> list[tuple[Order, Order, Block]]:
        return [(self.order(x.location), self._end(x), x) for x in blocks(self._outline.items)]

    def _end(self, block: Block) -> Order:
        """With any file that its last line loads."""
        return (*self.order(block.end or block.location), math.inf)

    def steps(self, first: Order, last: Order) -> list[Step]:
        """In reading order, from one line to another."""
        start = bisect_left(self._steps, first, key=lambda step: self.order(step.location))
        return self._steps[start : bisect_right(self._steps, last, key=lambda step: self.order(step.location))]

    def steps_in(self, block: Block, since: Location | None = None) -> list[Step]:
        return self.steps(self.order(since or block.location), self._end(block))

    def block(self, place: Location, roles: Collection[str]) -> Block | None:
        """The innermost one that holds a line."""
        at = self.order(place)
        return next((x for first, last, x in reversed(self._spans) if first <= at <= last and x.role in roles), None)

    def end_of_section(self, place: Location) -> Order:
        """Of the innermost section or subsection that holds a line."""
        at, level = self.order(place), 1
        for heading in (item for item in self._outline.items if isinstance(item, Heading)):
            if (start := self.order(heading.location)) <= at:
                level = max(1, heading.level) if heading.level <= 3 else level
            elif heading.level <= level:
                return (*start[:-1], start[-1] - 0.5)
        return (math.inf,)

    def is_in_preamble(self, place: Location) -> bool:
        return self._outline.start is not None and self.order(place) <= self.order(self._outline.start)

    def _display(self, place: Location) -> tuple[Location, Location] | None:
        spans = (span for span in self._outline.displays if span[0].file == place.file)
        return next((span for span in spans if (span[0].line or 0) <= (place.line or 0) <= (span[1].line or 0)), None)

    def is_in_display(self, comment: Comment, about: Location) -> bool:
        return self._display(comment if comment.file == about.file else about) is not None

    def row(self, comment: Comment, about: Location) -> list[Step]:
        """The steps on a line, or else those of the row that runs over it. At a display's ends, all of its steps."""
        at, display = self.order(about), self._display(about)
        if (found := self.steps(at, at)) or display is None:
            return found
        whole = self.steps(*map(self.order, display))
        is_above = comment.file == about.file and comment.line != about.line
        if about == display[0] or (about == display[1] and not is_above):
            return whole
        nearest = [step for step in whole if self.order(step.location) < at][-1:] or whole[:1]
        return [step for step in whole if step.location == nearest[0].location]
