"""The structure of a formula as it is typeset, with no meaning yet. It can hold any formula whose brackets match."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import final

from .lexer import COMMANDS
from .refusal import Refusal
from .symbols import ADVICE

UNCLEAR_BASE = r"it is unclear how much this script covers; put \left( \right) around its base"


@final
@dataclass(frozen=True, slots=True)
class Node:
    """`kind` is that of a token, or one of those below. A flaw has a cause as its text, and keeps its parts.

    formula: chains and links; chain: sums and relations; sum: terms and signs; term: factors and their signs;
    group, braces, number, row, flaw.
    """

    kind: str
    text: str
    at: int = field(compare=False)
    parts: tuple[Node, ...] = ()
    sub: Node | None = None
    sup: Node | None = None
    marks: tuple[str, ...] = ()  # accents, stars, primes and transposes
    font: str = ""

    @property
    def is_bare(self) -> bool:
        return self.sub is None and self.sup is None and not self.marks

    def is_a(self, kind: str, *texts: str) -> bool:
        return self.kind == kind and (not texts or self.text in texts)

    def pieces(self, kind: str) -> tuple[Node, ...]:
        """Its parts as a formula, chain, sum or term, any of which may have just one."""
        return self.parts if self.kind == kind else (self,)

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += filter(None, (node.sup, node.sub, *reversed(node.parts)))


def joined(kind: str, parts: tuple[Node, ...]) -> Node:
    return parts[0] if len(parts) == 1 else Node(kind, "", parts[0].at, parts)


def listed(node: Node, *separators: str) -> list[Node]:
    """The items of `a, b, c`."""
    parts = node.pieces("formula")
    if len(parts) % 2 == 0 or not all(part.is_a("LINK", ",", *separators) for part in parts[1::2]):
        return [node]
    return list(parts[::2])


def is_name(node: Node) -> bool:
    return node.kind in ("NAME", "WORD") and node.sup is None and "top" not in node.marks


def plain_text(node: Node) -> str:
    """What a run of symbols spells, as in a subscript. It is empty if any of them has a script."""
    symbols = node.pieces("term")
    return "".join(symbol.text for symbol in symbols) if all(symbol.is_bare for symbol in symbols) else ""


def not_read(written: str, at: int) -> Refusal:
    """Of a symbol that has no meaning here."""
    if written.startswith(r"\text") and written.endswith("}"):
        fix = r"use symbols, with only words in \text as in \text{for all } t, or state this in plain notation"
        return Refusal(at, f"the words `{written.partition('{')[2][:-1]}` are not read; {fix}")
    fix = f"; {ADVICE[written]}" if written in ADVICE else ""
    if not fix and written.startswith("\\") and written not in COMMANDS:
        close = get_close_matches(written, COMMANDS, n=1, cutoff=0.85)
        fix = f"; did you mean `{close[0]}`?" if close else "; if it is a macro, define it in `tex` or in `notation`"
    return Refusal(at, f"`{written}` is not read{fix}")
