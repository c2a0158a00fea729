"""LaTeX as papers type it. It is translated to the plain notation, which alone gives a statement its meaning."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from ..document.inline import undecorated
from ..errors import InputError, excerpt
from .brackets import resolve
from .heads import FORM, head
from .lexer import refuse_toml_escapes, tokens
from .names import Names, Read, plain_words
from .refusal import Refusal
from .statements import Statements
from .tree import Node, tree

MAX_LENGTH = 10_000  # characters in one statement

_DELIMITED = re.compile(r"\s*(\$\$?)(.*)\1\s*[.,;]?\s*", re.DOTALL)
_EQUALS = re.compile(r"(?P<reversed>=:|\\eqqcolon)|:?=|\\[a-z]+")


class Translator:
    """Translates the statements of one claim, given its declarations and all of its text."""

    def __init__(self, kinds: Mapping[str, str], texts: Iterable[str], parameters: Iterable[str], read: Read) -> None:
        self._names = Names(kinds, plain_words(texts), parameters, read)
        self.products = self._names.products

    def plain(self, source: str) -> str:
        with self._parsed(source) as (formula, node):
            return Statements(self._names, formula).whole(node)

    def definition(self, source: str) -> tuple[str, str]:
        """The left side of a defining equation in plain notation, and its body in LaTeX."""
        with self._parsed(source) as (formula, node):
            match node.pieces("chain"):
                case left, Node("RELATION", "==", at), right if sign := _EQUALS.match(formula, at):
                    if sign["reversed"]:
                        return head(right, left, self._names), f"{formula[:at]}$"
                    return head(left, right, self._names), f"${formula[sign.end() :]}"
            raise Refusal(node.at, FORM)

    @contextmanager
    def _parsed(self, source: str) -> Iterator[tuple[str, Node]]:
        """The formula between single $ signs, and its tree. A refusal becomes an error that shows its place."""
        if len(source) > MAX_LENGTH:
            raise InputError(f"a statement in LaTeX is limited to {MAX_LENGTH} characters")
        delimited = _DELIMITED.fullmatch(source)
        if delimited is None:
            raise InputError("a statement in LaTeX must start and end with $")
        formula = f"${delimited[2]}$"
        try:
            refuse_toml_escapes(formula)
            formula = f"${undecorated(delimited[2])}$"
            filtrations = [name for name, kind in self._names.kinds.items() if kind == "filtration"]
            found = tokens(formula, self._names.written, filtrations)
            if not found:
                raise InputError("the statement is empty")
            resolve(found, filtrations)
            yield formula, tree(found)
        except Refusal as refusal:
            if refusal.at is None:
                raise InputError(f"at the end: {refusal.cause}") from None
            place = excerpt(" ".join(formula[refusal.at : -1].split()), 30)
            raise InputError(f"at character {refusal.at + 1}, `{place}`: {refusal.cause}") from None
