"""Bad input, and where it is."""

import math
import os
import sys
import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from difflib import get_close_matches
from types import FrameType

from ..kernel.errors import KernelError


@dataclass(frozen=True)
class Location:
    file: str
    line: int | None = None

    def __str__(self) -> str:
        file = self.file
        with suppress(OSError):  # a report that is passed on need not say where its author keeps the paper
            file = file.removeprefix(os.getcwd() + os.sep)
        return file if self.line is None else f"{file}:{self.line}"


class InputError(ValueError):
    """A claim cannot be read as it is written."""

    def __init__(self, cause: str, location: Location | None = None) -> None:
        super().__init__(cause)
        self.cause, self.location = cause, location

    def __str__(self) -> str:
        return f"{self.location}: {self.cause}" if self.location else self.cause

    @property
    def errors(self) -> "tuple[InputError, ...]":
        """Each mistake that it reports."""
        return (self,)


class LimitError(InputError):
    """The input is too large, so that what follows would only be refused again."""


class InputErrors(InputError):
    """Several mistakes, a line each. Its own cause and location are those of the first."""

    def __init__(self, *errors: InputError) -> None:
        super().__init__(errors[0].cause, errors[0].location)
        self.args = errors

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))

    @property
    def errors(self) -> tuple[InputError, ...]:
        return self.args


class Errors:
    """Gathers mistakes so that reading can go on past them, for at most `seconds` of processor time."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._found: dict[str, InputError] = {}  # by text, as every claim meets a mistake in what they share
        self._deadline = time.process_time() + seconds

    @property
    def found(self) -> list[InputError]:
        return list(self._found.values())

    def add(self, *errors: InputError) -> None:
        for each in (each for error in errors for each in error.errors):
            self._found.setdefault(str(each), each)

    @contextmanager
    def noting(self, location: Location | None = None, context: str = "") -> Iterator[None]:
        """A mistake ends the block, and is kept."""
        try:
            with located(location, context):
                yield
        except InputError as error:
            self.add(error)
            if isinstance(error, LimitError) or time.process_time() > self._deadline:
                self.raise_all()

    def raise_all(self) -> None:
        """File by file, in the order of their lines."""
        by_file: dict[str | None, list[InputError]] = {}
        for error in self.found:
            by_file.setdefault(error.location.file if error.location else None, []).append(error)
        found = [error for errors in by_file.values() for error in sorted(errors, key=_line)]
        if found:
            raise (InputErrors(*found) if found[1:] else found[0]) from None


def _line(error: InputError) -> int:
    return (error.location and error.location.line) or 0


@contextmanager
def located(location: Location | None, context: str = "") -> Iterator[None]:
    """Give a place to the errors that have none yet."""
    try:
        yield
    except InputError as error:
        if error.location is None:
            error.cause, error.location = context + error.cause, location
        raise
    except KernelError as error:
        raise InputError(f"{context}{error}", location) from None
    except RecursionError:
        raise InputError(f"{context}this is too long or nested too deeply", location) from None


def is_users_code(frame: FrameType) -> bool:
    module = frame.f_globals.get("__name__", "")
    if module.startswith("proofcheck.library."):  # whose claims are written as a user's are
        return True
    package = module.partition(".")[0]
    return package not in sys.stdlib_module_names and package not in ("proofcheck", "sympy", "mpmath")


def users_frames() -> Iterator[FrameType]:
    return (frame for frame, _ in traceback.walk_stack(sys._getframe()) if is_users_code(frame))


def caller() -> Location | None:
    """The line of the user's code that is running."""
    frame = next(users_frames(), None)
    return frame and Location(frame.f_code.co_filename, frame.f_lineno)


def suggestion(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word.lower(), list(known), n=1)
    return f"; did you mean `{close[0]}`?" if close else ""


def excerpt(text: str, length: int = 80) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."
