"""A claim typed on the command line."""

from collections.abc import Sequence

from .claim_file import claim_at
from .errors import InputError, Location
from .problem import Problem


def read_one_liner(show: str, given: Sequence[str], steps: Sequence[str], declarations: Sequence[str]) -> Problem:
    let: dict[str, str] = {}
    for declaration in declarations:
        names, _, kind = declaration.replace("=", ":").partition(":")
        if not kind or not names.strip():
            raise InputError(f"--let takes names and their kind, as in u,v:vector, not {declaration!r}")
        for name in names.replace(",", " ").split():
            if let.setdefault(name, kind.strip()) != kind.strip():
                raise InputError(f"`{name}` is declared twice")
    keys = {"show": _delimited(show), "given": list(map(_delimited, given)), "steps": list(map(_delimited, steps))}
    return claim_at(Location("the command line"), {"name": "claim", "let": let, **keys})


def _delimited(text: str) -> str:
    """A shell makes `$` awkward, and only LaTeX has backslashes."""
    return f"${text}$" if "\\" in text and "$" not in text else text
