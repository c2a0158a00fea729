"""A formula written out again as text. An opaque term is known by it, so different formulas never share one."""

import re
from collections.abc import Callable

from ..language.latex.tree import Node

_BRACKETS = {"(": "()", "[": "[]", "{": "{}", "(]": "(]", "[)": "[)", "abs": "||", "norm": "‖‖", "inner": "⟨⟩"}
_BRACKETS |= {"floor": "⌊⌋", "ceil": "⌈⌉", "other": "⦋⦌", "!": " !"}
_LONE_LETTER = re.compile(r"(?<![A-Za-z\\])[b-z](?![A-Za-z])")  # in words, as in "client i fails"
_RUNS = ("formula", "chain", "sum", "term")

Letter = Callable[[Node], tuple[str, Node]]  # the text of a name, and the node with the scripts that it leaves


def shape(node: Node, letter: Letter) -> str:
    if node.kind in ("NAME", "WORD"):
        text, node = letter(node)
    else:
        parts = [shape(part, letter) for part in node.parts]
        if node.kind in _RUNS:
            text = " ".join(parts)
        elif node.kind == "group":
            text = parts[0].join(_BRACKETS[node.text])
        else:
            head = "" if node.kind in ("flaw", "braces", "row") else node.font + node.text.replace("#", "♯")
            text = head + (f"⟦{'; '.join(parts)}⟧" if parts else "")
            for lone in _LONE_LETTER.findall(node.text) if node.text.startswith(r"\text") else ():
                text += f" {letter(Node('NAME', lone, node.at))[0]}"
    for sign, script in (("_", node.sub), ("^", node.sup)):
        text += "" if script is None else f"{sign}⟦{shape(script, letter)}⟧"
    return text + "".join(f"^{mark}" for mark in node.marks)
