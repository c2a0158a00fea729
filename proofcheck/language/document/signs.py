"""The parts that symbols play in the arrangement of a display."""

from ..latex.symbols import SYMBOLS


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _of_kind(*kinds: str) -> frozenset[str]:
    return frozenset(name for name, (kind, _) in SYMBOLS.items() if kind in kinds)


GAP, TAB, COLUMN = r"\quad", r"\tab", r"\column"  # a TAB aligns within a formula, and a COLUMN parts two
SPACES = ("\\ ", r"\;", r"\:", "~", r"\enspace", r"\>", r"\thickspace", r"\medspace")
BLANKS = frozenset({" ", GAP, TAB, COLUMN, r"\,", r"\thinspace", *SPACES})

# Those that the reader of statements refuses still end a side, so that the error names their line.
RELATIONS = _of_kind("RELATION") | _set(
    r"""\approx \sim \simeq \lesssim \gtrsim \ll \gg \asymp \propto \cong \approxeq \lessapprox \gtrapprox \thicksim
    \preceq \succeq \prec \succ \preccurlyeq \succcurlyeq \precsim \succsim \nleq \ngeq \nless \ngtr \lneq \gneq
    \subset \subseteq \subsetneq \supset \supseteq \supsetneq \notin \ni \nsubseteq \eqslantless \eqslantgtr
    \gets \leftarrow \longleftarrow \mapsto \longmapsto \rightharpoonup \rightrightarrows \searrow \nearrow \leadsto
    \downarrow \uparrow \xrightarrow \xlongrightarrow \xleftarrow \xlongequal \Coloneqq \eqcolon \defeq \eqdef ≈ ←"""
)
ARROWS = {
    **dict.fromkeys(_set(r"\implies \Rightarrow \Longrightarrow \xRightarrow \therefore ⇒ ⟹"), r"\implies"),
    **dict.fromkeys(_set(r"\iff \Leftrightarrow \Longleftrightarrow \longleftrightarrow \leftrightarrow ⇔"), r"\iff"),
    **dict.fromkeys(_set(r"\impliedby \Leftarrow \Longleftarrow"), r"\impliedby"),
}
OPERATORS = _of_kind("SIGN", "TIMES") | _set(
    r"\pm \mp \div \circ \odot \otimes \oplus \cup \cap \setminus \wedge \vee \bullet \cdotp \centerdot"
)
OPENING = _set(r"( [ \lbrack \{ \lbrace \langle ⟨ \lfloor \lceil \llbracket \llangle \lgroup")
CLOSING = _set(r") ] \rbrack \} \rbrace \rangle ⟩ \rfloor \rceil \rrbracket \rrangle \rgroup")
BARS = {
    **dict.fromkeys(_set(r"| \vert \lvert \rvert"), "|"),
    **dict.fromkeys(_set(r"\| \Vert \lVert \rVert \parallel ‖"), r"\|"),
}
SIZES = frozenset(
    {r"\left", r"\right", r"\middle"}
    | {rf"\{size}{end}" for size in ("big", "Big", "bigg", "Bigg") for end in ("", "l", "r", "m")}
)
FONT_SWITCHES = _set(r"\bf \rm \it \cal \sf \tt \boldmath")
REFERENCES = _set(
    r"""\ref \eqref \cref \Cref \autoref \Autoref \vref \Vref \labelcref \nameref \pageref \cpageref \subref \refeq
    \thref \zcref \crefrange \Crefrange"""
)


def is_citation(command: str) -> bool:
    return command.lower().startswith(r"\cite") or (command[0] == "\\" and command.endswith("cite"))
