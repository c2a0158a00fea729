"""The commands and words that are read, each as a kind of token and a value, and advice on those that are not."""

import re


def _all(spellings: str, kind: str, value: str) -> dict[str, tuple[str, str]]:
    return dict.fromkeys(spellings.split(), (kind, value))


def _phrases(spellings: str, kind: str, value: str) -> dict[str, tuple[str, str]]:
    return dict.fromkeys(spellings.split(", "), (kind, value))


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


GREEK = _words(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi varpi "
    "rho varrho sigma varsigma tau upsilon phi varphi chi psi omega ell "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "varGamma varDelta varTheta varLambda varXi varPi varSigma varUpsilon varPhi varPsi varOmega imath jmath"
)
ELEMENTARY = _words("exp log ln sin cos tanh cosh sinh")
NAMED_OPERATORS = {name: name for name in (*ELEMENTARY, "min", "max", "Var", "Cov")} | {"Pr": "P", "Prob": "P"}
ORDERS_OF_GROWTH = _words("O o Omega Theta")
BIG_OPERATORS = {
    "sum": "sum",
    "prod": "product",
    "min": "minimum",
    "inf": "minimum",
    "max": "maximum",
    "sup": "maximum",
}
# These are parsed, and have no meaning yet. Each binds a name, and so may reach past a + or a -.
OTHER_BINDERS = _words("iint iiint oint lim limsup liminf bigcup bigcap bigotimes bigoplus bigvee")
OPTIMA = ("argmin", "argmax")
# Each with its predicate, and whether the left side is the larger.
MATRIX_ORDERS = {
    **dict.fromkeys(_words(r"\preceq \preccurlyeq"), ("psd", False)),
    **dict.fromkeys(_words(r"\succeq \succcurlyeq"), ("psd", True)),
    **{r"\prec": ("pd", False), r"\succ": ("pd", True)},
}
OTHER_RELATIONS = _words(
    r"\approx \sim \simeq \lesssim \gtrsim \ll \gg \asymp \propto \cong "
    r"\subset \subseteq \supset \supseteq \notin \ni \gets \leftarrow \mapsto \downarrow \uparrow "
    r"\searrow \nearrow \rightrightarrows \rightharpoonup \nleq \ngeq"
)
OTHER_SIGNS = _words(r"\pm \mp \cup \cap \setminus \backslash \oplus \ominus \bmod \mod")  # as loose as + or looser
OTHER_PRODUCTS = _words(r"\circ \otimes \bullet \div \diamond")
BY_COORDINATES = {r"\odot": "mul", r"\oslash": "div"}

SYMBOLS = {
    **{f"\\{name}": ("NAME", name) for name in GREEK},
    **{f"\\{name}": ("OPERATOR", name) for name in (*ELEMENTARY, *BIG_OPERATORS, "nabla", "partial", "int")},
    **{f"\\{name}": ("OPERATOR", name) for name in (*OPTIMA, *OTHER_BINDERS)},
    **{f"\\{name}": ("WORD", name) for name in _words("det dim ker deg tan cot arctan arcsin arccos lg arg")},
    **_all("∇", "OPERATOR", "nabla"),
    **_all(r"\Pr", "OPERATOR", "P"),
    **_all(r"\le \leq \leqslant \leqq <= ≤ ⩽", "RELATION", "<="),
    **_all(r"\ge \geq \geqslant \geqq >= ≥ ⩾", "RELATION", ">="),
    **_all(r"< \lt", "RELATION", "<"),
    **_all(r"> \gt", "RELATION", ">"),
    **_all(r"= := =: \coloneqq \eqqcolon \triangleq \doteq \coloneq \equiv", "RELATION", "=="),
    **_all(r"\ne \neq \not= ≠", "RELATION", "!="),
    **_all(r"\in ∈", "RELATION", "in"),
    **_all(r"\to \rightarrow \longrightarrow →", "RELATION", "to"),
    **_all(r"\perp", "RELATION", "independent"),
    **{name: ("RELATION", name) for name in (*OTHER_RELATIONS, *MATRIX_ORDERS)},
    **{name: ("SIGN", name) for name in OTHER_SIGNS},
    **{name: ("TIMES", name) for name in (*OTHER_PRODUCTS, *BY_COORDINATES)},
    **_all("!", "FACTORIAL", "!"),
    **_all(r"\binom \tbinom \dbinom", "FRAC", "binom"),
    **_all("+", "SIGN", "+"),
    **_all("- \N{MINUS SIGN}", "SIGN", "-"),
    **_all(r"\cdot · ⋅", "TIMES", "."),
    **_all("\\times * \\ast \N{MULTIPLICATION SIGN}", "TIMES", "*"),
    **_all("/", "TIMES", "/"),
    **_all(",", "LINK", ","),
    **_all(r": \colon", "LINK", ":"),
    **_all(r"\mid", "LINK", "given"),
    **_all(r"\land", "LINK", "and"),
    **_all(r"\lor", "LINK", "or"),
    **_all(r"\wedge", "LINK", "wedge"),
    **_all(r"\vee", "LINK", "vee"),
    **_all(r"\neg \lnot", "LINK", "not"),
    **_all(r"\implies \Rightarrow \Longrightarrow", "LINK", "implies"),
    **_all(r"\iff \Leftrightarrow \Longleftrightarrow", "LINK", "iff"),
    **_all(r"\forall ∀", "LINK", "forall"),
    **_all(r"\exists", "LINK", "exists"),
    **_all(r"\quad \qquad", "GAP", ""),
    **_all("_", "SUB", "_"),
    **_all("^", "SUP", "^"),
    **_all("'", "PRIME", "prime"),
    **_all(r"\prime", "MARK", "prime"),
    **_all(r"\star", "MARK", "s"),
    **_all(r"\dagger", "MARK", "dagger"),
    **_all(r"\top \intercal", "MARK", "top"),
    **_all(r"\dots \ldots \cdots \dotsc \dotsb \dotsm \vdots \ddots ... …", "DOTS", "..."),
    **_all(r"\infty ∞", "INFINITY", "oo"),
    **_all(r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac", "FRAC", "frac"),
    **_all(r"\sqrt", "SQRT", "sqrt"),
    **_all(r"\hat \widehat \Hat", "ACCENT", "hat"),
    **_all(r"\bar \overline \Bar \widebar", "ACCENT", "bar"),
    **_all(r"\tilde \widetilde \Tilde", "ACCENT", "tilde"),
    **{f"\\{name}": ("ACCENT", name) for name in ("underline", "check", "breve", "dot", "ddot", "mathring")},
    **{f"\\{name}{star}": ("FENCE", name) for name in ("norm", "abs", "floor", "ceil") for star in ("", "*")},
    **_all("{", "_LBRACE", "{"),
    **_all("}", "_RBRACE", "}"),
    **_all("(", "OPEN", "("),
    **_all(")", "CLOSE", "("),  # a closing bracket has the value of the one that it closes
    **_all(r"[ \lbrack", "OPEN", "["),
    **_all(r"] \rbrack", "CLOSE", "["),
    **_all(r"\{ \lbrace", "OPEN", "{"),
    **_all(r"\} \rbrace", "CLOSE", "{"),
    **_all(r"\langle ⟨", "OPEN", "inner"),
    **_all(r"\rangle ⟩", "CLOSE", "inner"),
    **_all(r"\llbracket", "OPEN", "other"),
    **_all(r"\rrbracket", "CLOSE", "other"),
    **_all(r"\lfloor", "OPEN", "floor"),
    **_all(r"\rfloor", "CLOSE", "floor"),
    **_all(r"\lceil", "OPEN", "ceil"),
    **_all(r"\rceil", "CLOSE", "ceil"),
    **_all(r"\lvert", "OPEN", "abs"),
    **_all(r"\rvert", "CLOSE", "abs"),
    **_all(r"\lVert", "OPEN", "norm"),
    **_all(r"\rVert", "CLOSE", "norm"),
    **_all(r"| \vert", "BAR", "abs"),
    **_all(r"\| \Vert \parallel \Arrowvert ‖", "BAR", "norm"),
    **_all(r"\begin{cases} \begin{dcases}", "CASES", "cases"),
    **_all(r"\end{cases} \end{dcases}", "_END", "cases"),
    **_all("&", "_COLUMN", "&"),
    **_all("\\\\", "_ROW", "\\\\"),
}

PHRASES = {
    **_phrases("for all, for every, for each, for any", "LINK", "forall"),
    **_phrases("there exists, there is", "LINK", "exists"),
    **_phrases("such that, s.t.", "LINK", ":"),
    **_phrases("if, when", "LINK", "if"),
    **_phrases("iff, if and only if", "LINK", "iff"),
    **{word: ("LINK", word) for word in ("and", "or", "not", "implies", "for", "as", "where")},
    **_phrases("otherwise, else", "OTHERWISE", "otherwise"),
    **_phrases("a.s., a.s, almost surely", "SURELY", ""),
}

# Commands that change only how a formula looks.
LAYOUT = _words(
    r"\, \; \: \! \> ~ \thinspace \medspace \thickspace \enspace \displaystyle \textstyle \limits \nolimits "
    r"\negthinspace \displaylimits \scriptstyle \scriptscriptstyle \nonumber \notag"
)
SIZE = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?)")
TEXT_FONTS = _words("text textrm textit textnormal textup textbf textsf texttt textsc mbox hbox operatorname")
WORD_FONTS = _words("mathrm mathit mathsf mathtt")  # in which several letters are one name
# Each with what sets its letters apart from others. Italic is no font of its own.
FAMILIES = {
    **dict.fromkeys(_words("mathbf boldsymbol bm pmb bf textbf mathbold"), "bf"),
    **dict.fromkeys(_words("mathbb mathbbm mathds Bbb"), "bb"),
    **dict.fromkeys(_words("mathcal cal"), "cal"),
    **dict.fromkeys(_words("mathsf sf textsf"), "sf"),
    **dict.fromkeys(_words("mathtt tt texttt"), "tt"),
    **dict.fromkeys(_words("mathrm rm text textrm textnormal textup operatorname mbox hbox"), "rm"),
    **dict.fromkeys(_words("mathit it textit mathnormal"), ""),
    **dict.fromkeys(_words("vec Vec overrightarrow"), "vec"),
    **{"mathscr": "scr", "mathfrak": "frak"},
}
FONTS = frozenset(FAMILIES) - TEXT_FONTS
FONT_SWITCHES = _words("bf rm it cal sf tt")  # which hold to the end of their group

# Typed without a backslash, these are not meant as products.
WORDS = _words("Var Cov var cov sign sgn sup inf lim arg argmin argmax prox proj clip erf tan and for tr Tr KL diag")

MAKE_IT_A_NAME = "or give it a name in `notation`"
ADVICE = {
    **dict.fromkeys(_words(r"\approx \simeq \lesssim \gtrsim \ll \gg \asymp \propto"), "state an inequality"),
    r"\sim": r"write i \sim \mathrm{Unif}[n] for a `random_int`, or state an inequality",
    **dict.fromkeys(_words(r"\pm \mp"), "state each sign separately"),
    **dict.fromkeys(_words(r"\limsup \liminf"), "write eventually(...) in plain notation"),
    **dict.fromkeys(_words(r"\arg \argmin \argmax"), r"name the point, as in x = \arg\min_{v \in K} ..."),
    **dict.fromkeys(_words(r"\over \div"), r"write \frac{a}{b}"),
    r"\circ": r"write \odot for a product by coordinates, and A(B(u)) for a composition",
    r"\choose": r"write \binom{n}{k}",
    **dict.fromkeys(_words(r"\begin \end"), "give one formula, and put the rows of a derivation in `steps`"),
    **{f"\\{name}": r"keep only words in it, as in \text{for all } t" for name in TEXT_FONTS},
    **dict.fromkeys(_words(r"\gets \leftarrow"), "give the new value a name of its own, and write ="),
    r"\int": r"write \int_a^b e \, ds, with brackets around a sum",
    r"\partial": r"write g \in \partial h(x), or give this term a name in `notation`",
    r"\notin": r"write \neg(x \in ...)",
    r"\E": r"write \mathbb{E}",
    r"\R": r"write \mathbb{R}",
    ".": r"write \cdot for a product, and a digit after a decimal point",
    ";": r"join statements with \text{ and }",
    "%": "remove the comment, or write a percentage as a fraction",
    "$": r"put the whole statement between one pair of $ signs, and its words in \text{...}",
}
