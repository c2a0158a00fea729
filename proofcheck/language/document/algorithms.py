"""The commands of algorithmic, algpseudocode and algorithm2e, as lines, words and branches."""

from itertools import takewhile

from .pieces import Piece, Stream

LINE, BRANCH, END_BRANCH = r"\algorithm@line", r"\algorithm@branch", r"\algorithm@join"
DECLARATIONS = frozenset(
    rf"\SetKw{kind}" for kind in ("", "InOut", "Input", "Comment", "Data", "Function", "For", "Block", "Prog", "Repeat")
)
_LINES = {
    **dict.fromkeys(("state", "statex", "blankline", ";", "\\", "par", "item", "newline"), ""),
    **dict.fromkeys(("require", "input", "inputs", "kwin", "kwdata"), "input"),
    **dict.fromkeys(("ensure", "output", "outputs", "kwout", "kwresult"), "output"),
    **dict.fromkeys(("return", "kwret"), "return"),
    **{name: name for name in ("loop", "until", "print", "procedure", "function")},
    **{f"end{name}": f"end {name}" for name in ("for", "while", "loop", "procedure", "function")},
}
_LOOPS = {"for": "for", "forall": "for all", "foreach": "for each", "while": "while"}
_WORDS = {"to": "to", "kwto": "to", "and": "and", "or": "or", "not": "not", "true": "true", "false": "false"}
_COMMENTS = ("comment", "tcp", "tcc", "lcomment", "linecomment", "algorithmiccomment")


class Keywords:
    def __init__(self) -> None:
        self._lines, self._comments = dict(_LINES), set(_COMMENTS)

    def declare(self, command: Piece, stream: Stream) -> None:
        name, printed = stream.name(command).lower(), stream.name(command)
        while stream.peek() == "{":
            stream.argument(command)
        if command.text.endswith("Comment"):
            self._comments.add(name)
        elif name not in _LOOPS and not command.text.endswith(("Data", "Function", "Kw")):
            self._lines[name] = printed.lower()

    def rewritten(self, command: Piece, stream: Stream, *, has_ends: bool) -> list[Piece] | None:
        r"""With `has_ends`, a body runs to \EndFor or the like. Else it is an argument."""
        name = command.text[1:].lower()
        line, branch, join = (command.saying(text) for text in (LINE, BRANCH, END_BRANCH))

        def words(text: str) -> list[Piece]:
            return [command.saying(letter) for letter in f" {text} "]

        def argument() -> list[Piece]:
            stream.optional(command)
            if not has_ends and stream.take("("):  # a comment
                stream.until(")", command, "(")
            return stream.argument(command)

        if name in self._comments:
            stream.take("*")
            if stream.peek() in ("{", "[", "("):
                argument()
            else:
                stream.read(sum(1 for _ in takewhile(lambda part: part.location == command.location, stream.ahead())))
            return []
        if name in self._lines:
            return [line, *words(self._lines[name])]
        if name in _WORDS:
            return words(_WORDS[name])
        if name == "endif":
            return [join]
        if name == "repeat":
            condition = None if has_ends else argument()
            rest = [] if condition is None else [line, *argument(), line, *words("until"), *condition, line]
            return [line, *words("repeat"), *rest]
        if not has_ends and name[1:] in (*_LOOPS, "if", "else", "elseif") and name[0] in "lu":
            name = name[1:]
        if name in _LOOPS:
            head = [line, *words(_LOOPS[name]), *argument()]
            end = words(f"end {_LOOPS[name].split()[0]}")
            return head if has_ends or stream.peek() != "{" else [*head, line, *argument(), line, *end, line]
        if name in ("if", "elsif", "elseif", "else", "eif", "leif"):
            is_next = name.startswith("els")
            title = [*words("else" * is_next), *([] if name == "else" else [*words("if"), *argument()])]
            head = [line, branch, *command.braced(title)]
            if has_ends:
                return [join] * is_next + head
            parts = [*head, line, *argument(), join]
            if name.endswith("eif") and not is_next:
                parts += [branch, *command.braced(words("else")), line, *argument(), join]
            return parts
        return None
