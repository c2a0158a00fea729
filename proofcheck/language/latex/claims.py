"""The LaTeX of one claim. A form with no meaning, or with two, is an error that gives its place."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from ..errors import InputError, excerpt
from ..syntax import Syntax
from .declared import Declared
from .heads import FORM, head
from .lexer import refuse_toml_escapes
from .names import Names, plain_words
from .parser import parsed
from .refusal import Refusal
from .symbols import SYMBOLS, WORDS
from .tree import Node
from .usage import Usage

MAX_LENGTH = 10_000  # characters in one statement
MAX_SIZE = 200_000  # nodes, since \iff and Var repeat their parts

_DELIMITED = re.compile(r"\s*(\$\$?)(.*)\1\s*[.,;]?\s*", re.DOTALL)
_EQUALS = re.compile(r"(?P<reversed>=:|\\eqqcolon)|:?=|\\[a-z]+")


def looks_like_word(run: str) -> bool:
    is_command = f"\\{run}" in SYMBOLS and (len(run) > 2 or run in ("ln", "mu", "pi"))
    return is_command or run in WORDS


class ClaimLatex:
    def __init__(self, texts: Sequence[str], kinds: Mapping[str, str], undecorated: Callable[[str], str]) -> None:
        self._undecorated = undecorated  # takes away the layout and the reasons of a display
        self._names = Names(kinds, plain_words(texts))
        self._usage = Usage(lambda node: (node.text, node.font, node.marks, node.sub))
        self._trees: dict[str, tuple[str, Node]] = {}
        self.doubtful: dict[str, bool] = {}  # the names that could be matrices, and whether each is bold
        for text in texts:
            with suppress(InputError, RecursionError):  # it is reported when its statement is read
                if text.lstrip().startswith("$"):
                    with self._parsed(text):
                        pass

    @contextmanager
    def reading(self, source: str, defined: Mapping[str, str], parameters: Mapping[str, str]) -> Iterator[Syntax]:
        """Its syntax tree, given the kinds of the definitions so far and of the parameters in scope."""
        self._names.kinds |= defined
        self._names.written |= {*defined, *parameters}
        with self._parsed(source) as (formula, node):
            tree = Declared(formula, self._names, self._usage, self.doubtful, parameters).whole(node)
            if any(count > MAX_SIZE for count, _ in enumerate(tree.walk())):
                raise Refusal(node.at, "this is too long or nested too deeply")
            yield tree

    def definition(self, source: str) -> tuple[str, str]:
        """The left side of a defining equation in plain notation, and its body in LaTeX."""
        with self._parsed(source) as (formula, node):
            match node.pieces("chain"):
                case left, Node("RELATION", "==", at), right if sign := _EQUALS.match(formula, at):
                    if sign["reversed"]:
                        return head(right, left, self._names), f"{formula[:at]}$"
                    return head(left, right, self._names), f"${formula[sign.end() :]}"
            raise Refusal(node.at, FORM)

    def _is_word(self, run: str) -> bool:
        return looks_like_word(run) or run in self._names.written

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
            if source not in self._trees:
                refuse_toml_escapes(formula)
                formula = f"${self._undecorated(delimited[2])}$"
                kinds = self._names.kinds
                tree = parsed(
                    formula, self._is_word, lambda x: "filtration" in (kinds.get(x.text), kinds.get(x.text + x.font))
                )
                self._names.note(tree)
                self._usage.note(tree, is_operand=True)
                self._trees[source] = formula, tree
            formula = self._trees[source][0]
            yield self._trees[source]
        except Refusal as refusal:
            if refusal.at is None:
                raise InputError(refusal.cause) from None
            place = excerpt(" ".join(formula[refusal.at : -1].split()), 30)
            raise InputError(f"at character {refusal.at + 1}, `{place}`: {refusal.cause}") from None
