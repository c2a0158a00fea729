"""Forms of statements that tell what a paper is doing: defining a symbol, or declaring its sign."""

import re

from ..language.syntax import RELATIONS, Syntax
from .kinds import Key, key, occurrences

_OPTIMUM = re.compile(r"(?:arg)?(?:min|max|inf|sup)_⟦□(?: in |⟧)")

DRAWN = "drawn"  # the text of a statement that a name has some law
GRANTS = ("convex_set", "simplex")  # classes that only say what a name is
STEP_LETTERS = ("eta", "gamma", "alpha", "lambda", "tau", "mu", "h")


def defined_symbol(syntax: Syntax | None) -> Key | None:
    """The symbol that stands alone on the left of an equation, perhaps squared, and not on the right."""
    if syntax is None or syntax.op != "==":
        return None
    left, right = syntax.args
    left = left.args[0] if left.op == "pow" and left.args[1].op == "number" else left
    if left.op == "call" and not all(part.op == "name" for part in left.args):
        return None
    return key(left) if left.op in ("name", "call") and left not in occurrences(right) else None


def counters(syntax: Syntax) -> set[str]:
    """The letters in its indices."""
    cells = (part for part in syntax.walk() if part.op == "name")
    indices = [index for cell in cells for index in cell.args]
    indices += (x for node in syntax.walk() if node.op == "field" for x in node.args[0].args)
    return {x.text for index in indices for x in index.walk() if x.op == "name" and not x.args}


def integers(formula: Syntax) -> set[Key]:
    """What stands in an index or in the limit of a range."""
    found: set[Key] = set()
    for node in formula.walk():
        pending = [*(node.args if node.op == "name" else node.args[2:] if node.op == "range" else ())]
        pending += node.args[:1] if node.op == "member" and node.text == "int" else ()
        while pending:
            if (part := pending.pop()).op in ("add", "neg", "product"):
                pending += part.args
            elif symbol := key(part):
                found.add(symbol)
    return found


def bound_letters(formula: Syntax) -> set[str]:
    binders = ("range", "set_sum", "argmin", "binder")
    found = (x for x in formula.with_meanings() if x.op in binders or (x.op == "unknown" and _OPTIMUM.match(x.text)))
    return {node.args[0].text for node in found if node.op in binders or not node.args[0].args}


def is_declaration(syntax: Syntax) -> bool:
    """Whether it is like c > 0 or b in (0, 1]."""
    if syntax.op == "member":
        value, bounds = syntax.args
        return value.op == "name" and all(part.op != "name" or part in value.walk() for part in bounds.walk())
    return syntax.op in RELATIONS[:4] and sorted(part.op for part in syntax.args) == ["name", "number"]


def is_mean(node: Syntax) -> bool:
    return node.op == "open_mean" or (node.op == "function" and node.text in ("E", "P"))


def free_counters(formula: Syntax) -> set[str]:
    """Those that no sum binds."""
    hidden = {part.text for node in formula.walk() if node.op == "unknown" for part in node.args if not part.args}
    return counters(formula) - bound_letters(formula) - hidden
