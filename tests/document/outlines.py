"""An outline as one line of text, for tests to compare."""

from proofcheck.language.document.outline import (
    Block,
    Break,
    Citation,
    Display,
    Heading,
    Inline,
    Label,
    Reference,
    Word,
)
from proofcheck.language.document.reading import read_outline


def rows(table):
    return [line.split(" ==> ") for line in table.strip().splitlines()]


def outline(folder, text):
    (folder / "paper.tex").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_outline(folder / "paper.tex")


def shown(items):
    """Chains are parted by || at the start of a row and by | within one. A formula with a fault is a ?."""
    return " ".join(" ".join(map(_item, items)).split())


def _item(item):
    match item:
        case Word(text):
            return text
        case Inline(latex, _, fault):
            return "$?$" if fault else f"${latex}$"
        case Reference(labels, is_span):
            return f"@{('..' if is_span else ',').join(labels)}"
        case Citation():
            return "@@"
        case Label(name):
            return f"#{name}"
        case Break(kind):
            return {"paragraph": "¶", "item": "•", "line": "/"}[kind]
        case Heading(level, title, _, is_in_appendix):
            return f"H{level}{'A' * is_in_appendix}({shown(title)})"
        case Block(role, name, number, title, body, _):
            return f"{role}<{' '.join(filter(None, (name, number, shown(title))))}>({shown(body)})"
        case Display(chains):
            texts = (("|| " if chain.starts_row else "| ") + _chain(chain) for chain in chains)
            return " ".join(texts).removeprefix("|| ")


def _chain(chain):
    def note(items):
        return f" <{shown(items)}>" if items else ""

    first, *sides = ("?" if side.fault else side.latex for side in chain.sides)
    links = (
        f" [{relation.sign}{note(relation.above)}] {side}{note(relation.after)}"
        for relation, side in zip(chain.relations, sides, strict=True)
    )
    return f"{note(chain.lead)} {first}{''.join(links)}{note(chain.after)}".strip()
