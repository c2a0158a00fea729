r"""Runs such as a_1, \dots, a_T and a_1 + \dots + a_T, rewritten with a bound index."""

from collections.abc import Sequence
from dataclasses import replace

from .refusal import Refusal
from .tree import Node, joined

_FORM = r"dots run between terms that differ in one subscript, from a number on, as in a_1, \dots, a_T; or write \sum"


def _with_index(first: Node, last: Node, index: Node, ends: list[tuple[Node, Node]]) -> Node:
    """`last`, with the index wherever its subscript differs from that of `first`. `ends` collects those pairs."""
    if len({(x.kind, x.text, x.marks, x.font, len(x.parts)) for x in (first, last)}) > 1:
        raise Refusal(first.at, _FORM)
    sub = last.sub
    if first.sup != last.sup or (first.sub is None) != (sub is None):
        raise Refusal(first.at, _FORM)
    if first.sub and sub and first.sub != sub:
        ends.append((first.sub, sub))
        sub = index
    parts = tuple(_with_index(*pair, index, ends) for pair in zip(first.parts, last.parts, strict=True))
    return replace(last, parts=parts, sub=sub)


def run(start: Sequence[Node], dots: Node, last: Node, name: str) -> tuple[Node, Node]:
    """The general term, and the condition that its index runs from the first term to the last."""
    index, end = Node("NAME", name, dots.at), None
    subscripts: list[Node] = []
    for term in start:
        ends: list[tuple[Node, Node]] = []
        general = _with_index(term, last, index, ends)
        if len(set(ends)) != 1 or ends[0][0].kind != "number":
            raise Refusal(term.at, _FORM)
        subscripts, end = [*subscripts, ends[0][0]], ends[0][1]
    if end is None or (end.kind == "number" and float(end.text) < float(subscripts[-1].text)):
        raise Refusal(dots.at, _FORM)
    if len(start) == 1 and any(part.kind == "term" or part.sup for part in end.walk()):
        raise Refusal(dots.at, r"this run could go in steps of more than one; write its second term too")
    items = [part for item in (*subscripts, dots, end) for part in (Node("LINK", ",", dots.at), item)][1:]
    members = Node("group", "{", dots.at, (joined("formula", tuple(items)),))
    return general, joined("chain", (index, Node("RELATION", "in", dots.at), members))


def summed(node: Node, name: str) -> Node:
    """A sum that is one run of terms, all added."""
    terms, signs = node.parts[::2], node.parts[1::2]
    if not all(sign.is_a("SIGN", "+") for sign in signs) or terms[-2].kind != "DOTS":
        raise Refusal(node.at, f"{_FORM}, and bracket the run")
    general, condition = run(terms[:-2], terms[-2], terms[-1], name)
    return joined("term", (Node("OPERATOR", "sum", node.at, sub=condition), Node("group", "(", node.at, (general,))))
