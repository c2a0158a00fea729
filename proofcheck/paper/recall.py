"""What the searches for a step found in an earlier run. A proof that is recalled is replayed like any other."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from ..pipeline.cache import digest

Answers = dict[str, Any]  # as JSON, by what was asked

_CURRENT: ContextVar[tuple[Mapping[str, Any], Answers]] = ContextVar("searches")


@contextmanager
def recalling(earlier: Mapping[str, Any]) -> Iterator[Answers]:
    """Gives the answers that were needed within it, whether new or recalled."""
    token = _CURRENT.set((earlier, needed := Answers()))
    try:
        yield needed
    finally:
        _CURRENT.reset(token)


def recalled(search: Callable[[], Any], *question: object) -> Any:
    """A search counts work and not time, so it gives one answer to one question."""
    earlier, needed = _CURRENT.get(({}, {}))
    if (key := digest(*question)) not in needed:
        needed[key] = earlier[key] if key in earlier else search()
    return needed[key]
