"""The text that the kernel prints, as a syntax tree whose names and numbers are kept exactly as printed."""

import ast
import re

_LEAF = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d+(?:\.\d+)?(?:e-?\d+)?|\w+""")
_CONNECTIVES = ("and", "or", "not")


class UnknownFormError(ValueError):
    """The text has a form for which there is no typesetting."""


def leaves(text: str) -> list[str]:
    return _LEAF.findall(text)


def tree(text: str) -> ast.expr:
    """Every leaf is a `Name`. Python itself would round decimals, merge similar letters and refuse `lambda`."""
    found: list[str] = []

    def placeholder(leaf: re.Match[str]) -> str:
        found.append(leaf[0])
        return leaf[0] if leaf[0] in _CONNECTIVES else f"n{len(found) - 1}"

    source = re.sub(r"\((n\d+), (n\d+)\) ->", r"lambda \1=\2:", _LEAF.sub(placeholder, text))
    if not re.fullmatch(r"[\w ()\[\],.:=<>!*/@+-]*", source):
        raise UnknownFormError(text)
    try:
        root = ast.parse(source, mode="eval").body
    except (SyntaxError, MemoryError):
        raise UnknownFormError(text) from None
    for node in ast.walk(root):
        for field in ("id", "arg", "attr"):
            if name := getattr(node, field, None):
                if not re.fullmatch(r"n\d+", name):
                    raise UnknownFormError(text)
                setattr(node, field, found[int(name[1:])])
    return root
