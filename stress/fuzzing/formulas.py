r"""Random statements, each in the plain notation with every bracket, and in LaTeX with only those that it needs.

In a plain form, `#r`, `#i`, `#v` and `#b` stand for a real, an integer, a vector and a statement. In its LaTeX, `<0p>`
is the first of these, in brackets unless it binds as tightly as a product; `<0p!>` also if it starts
with a digit. `@` is a bound name.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .choices import Choices

LET = {
    **dict.fromkeys(("t", "s", "T"), "int"),
    **dict.fromkeys(("u", "v"), "vector"),
    **{"a": "seq", "g": "seq", "n": "int_seq", "w": "vector_seq", "f": "function", "h": "function_seq"},
    **{"X": "random", "V": "random_vector", "Z": "random_seq", "F": "filtration"},
}

# Quantified, connected, relation, sum, open (a big operator), product, juxtaposed, exponent, atom.
_LEVELS = "qcrsopjea"
_BRACKETS = ("({})", r"\left({}\right)", r"\bigl({}\bigr)", r"\Big( {} \Big)", r"\left[{}\right]")
_BOUND_NAMES = ("t", "s", "t", "T", "x")  # all of them are also free names
_MAX_DEPTH = 5


class Form(NamedTuple):
    sort: str
    plain: str
    latex: str = ""  # if it has any
    level: str = "a"  # one of `_LEVELS`, or "=" for that of its one part


# Those whose value Python can work out exactly.
RATIONAL = [
    *(Form("r", name, name) for name in ("x", "y", "0.125", "2.5")),
    Form("r", "eta", r"\eta"),
    Form("r", "lambda_"),
    Form("r", "1e-9", r"10^{-9}", "e"),
    Form("r", "3e20", r"3 \cdot 10^{20}", "p"),
    Form("r", "1/2", r"\tfrac12", "j"),
    Form("r", "#i", "<0>", "="),
    Form("r", "a[#i]", "a_{<0>}"),
    Form("r", "g[#i, #i]", "g_{<0>,<1>}"),
    Form("r", "#r + #r", "<0s> + <1o>", "s"),
    Form("r", "#r - #r", "<0s> - <1o>", "s"),
    Form("r", "#r - #r + #r", "<0s>-<1o>+<2o>", "s"),
    Form("r", "-#r", "-<0o>", "s"),
    Form("r", "#r*#r", r"<0p> \cdot <1j>", "p"),
    Form("r", "#r*#r", r"<0p> \times <1j>", "p"),
    Form("r", "#r*#r", "<0j> <1e!>", "j"),
    Form("r", "#r*#r*#r", r"<0j>\,<1e!> <2e!>", "j"),
    Form("r", "#r/#r", "<0p> / <1e>", "p"),
    Form("r", "#r/#r", r"\frac{<0>}{<1>}", "j"),
    Form("r", "#r/#r", r"{<0> \over <1>}", "j"),
    Form("r", "#r**2", "<0a>^2", "e"),
    Form("r", "#r**(-1)", "<0a>^{-1}", "e"),
    Form("r", "#r**#i", "<0a>^{<1s>}", "e"),
    Form("r", "abs(#r)", "|<0>|"),
    Form("r", "abs(#r)", r"\left|<0>\right|"),
    Form("r", "abs(#r)", r"\lvert <0> \rvert"),
    Form("r", "max(#r, 0)", "(<0>)_+", "e"),
    Form("r", "min(#r, #r)", r"\min\{<0>, <1>\}", "j"),
    Form("r", "max(#r, #r, #r)", r"\max(<0>, <1>, <2>)", "j"),
    Form("r", "Sum(#r, (@, #i, #i))", r"\sum_{@=<1>}^{<2>} <0p>", "o"),
    Form("r", "Sum(#r, (@, 1, #i))", r"\sum_{@ \in [<1>]} <0p>", "o"),
    Form("r", "y*Sum(#r, (@, #i, #i))", r"y \sum_{<1> \le @ \le <2>} <0p>", "o"),
    Form("r", "Sum(#r, (s, 1, t), (t, 1, T))", r"\sum_{t=1}^T \sum_{s=1}^t <0p>", "o"),
    Form("r", "Product(#r, (@, #i, #i))", r"\prod_{@=<1>}^{<2>} <0j>", "o"),
    Form("r", "Min(#r, (@, #i, #i))", r"\min_{<1> \le @ \le <2>} <0j>", "o"),
    Form("r", "Max(#r, (@, 1, #i))", r"\max_{@ \in [<1>]} <0j>", "o"),
    Form("r", "indicator(#b)", r"\mathbb{1}\{<0>\}", "j"),
    Form("r", "Piecewise((#r, #b), (#r, True))", r"\begin{cases} <0> & <1> \\ <2> & \text{otherwise} \end{cases}", "s"),
    *(Form("i", name, name) for name in ("t", "s", "T", "0", "1", "2", "12")),
    Form("i", "n[#i]", "n_{<0>}"),
    Form("i", "#i + #i", "<0s> + <1o>", "s"),
    Form("i", "#i - #i", "<0s> - <1o>", "s"),
    Form("i", "-#i", "-<0o>", "s"),
    Form("i", "#i*#i", "<0j> <1e!>", "j"),
    Form("i", "floor(#r)", r"\lfloor <0> \rfloor"),
    Form("i", "ceiling(#r)", r"\left\lceil <0> \right\rceil"),
    Form("b", "x <= y", r"x \le y", "r"),
    Form("b", "True"),
    *(
        Form("b", f"#r {plain} #r", f"<0> {latex} <1>", "r")
        for plain, latex in {"<=": r"\leq", "<": "<", ">=": r"\ge", ">": ">", "==": "=", "!=": r"\ne"}.items()
    ),
    Form("b", "#r < #r <= #r", r"<0> < <1> \le <2>", "r"),
    Form("b", "#b and #b", r"<0r> \text{ and } <1r>", "c"),
    Form("b", "#b or #b", r"<0r> \lor <1r>", "c"),
    Form("b", "not #b", r"\neg <0a>", "r"),
    Form("b", "implies(#b, #b)", r"<0r> \implies <1r>", "q"),
    Form("b", "forall(#b, (@, 1, #i))", r"\forall @ \in [<1>]: <0c>", "q"),
    Form("b", "forall(#b, (@, 1, #i))", r"<0r> \quad \forall @ \in [<1>]", "q"),
    Form("b", "exists(#b, (@, #i, #i))"),
]

EVERY = [
    *RATIONAL,
    *(Form("r", f"{name}(#r)", rf"\{name}(<0>)", "j") for name in ("exp", "log", "sin", "cos", "tanh", "cosh", "sinh")),
    Form("r", "pi", r"\pi"),
    Form("r", "b0", "b_0"),
    Form("r", "X", "X"),
    Form("r", "log(#r)", r"\ln <0a>", "o"),
    Form("r", "log(#r)**2", r"\log^2 (<0>)", "p"),
    Form("r", "exp(#r)", "e^{<0>}", "e"),
    Form("r", "sqrt(#r)", r"\sqrt{<0>}"),
    Form("r", "#r**(1/4)", r"\sqrt[4]{<0>}"),
    Form("r", "#r**#r", "<0a>^{<1>}", "e"),
    Form("r", "norm(#v)", r"\|<0>\|"),
    Form("r", "norm(#v)**2", r"\left\lVert <0> \right\rVert_2^2", "e"),
    Form("r", "inner(#v, #v)", r"\langle <0>, <1> \rangle"),
    Form("r", "inner(#v, #v)", r"<0a>^\top <1a>", "p"),
    Form("r", "coordinate(#v, #i)", "[<0>]_{<1>}", "e"),
    Form("r", "f(#v)", "f(<0>)"),
    Form("r", "h[#i](#v)", "h_{<0>}(<1>)"),
    Form("r", "Z[#i]", "Z_{<0>}"),
    Form("r", "uniform(#i)"),
    Form("r", "E(X*#r)", r"\mathbb{E}[X <0e!>]"),
    Form("r", "E((X + #r)**2)", r"\mathbb{E}\left[(X + <0o>)^2\right]"),
    Form("r", "E(norm(V - #v)**2)", r"\mathbb{E}\|V - <0o>\|^2", "o"),
    Form("r", "E(X + #r, given=F[#i])", r"\mathbb{E}[X + <0o> \mid \mathcal{F}_{<1>}]"),
    Form("r", "P(X > #r)", r"\Pr(X > <0>)"),
    Form("r", "P(X > #r, given=history(#i))"),
    Form("i", "dimension()"),
    *(Form("v", name, name) for name in "uvV"),
    Form("v", "w[#i]", "w_{<0>}"),
    Form("v", "#v + #v", "<0s> + <1o>", "s"),
    Form("v", "#v - #v", "<0s> - <1o>", "s"),
    Form("v", "#v + 0"),
    Form("v", "-#v", "-<0o>", "s"),
    Form("v", "#r*#v", "<0j> <1e>", "j"),
    Form("v", "#v/#r", r"\frac{<0>}{<1>}", "j"),
    Form("v", "grad(f, #v)", r"\nabla f(<0>)", "j"),
    Form("v", "grad(h[#i], #v)", r"\nabla h_{<0>}(<1>)", "j"),
    Form("v", "Sum(#v, (@, #i, #i))", r"\sum_{@=<1>}^{<2>} <0p>", "o"),
    Form("v", "E(V + #v)", r"\mathbb{E}[V + <0o>]"),
    Form("v", "Piecewise((#v, #b), (0, True))"),
    Form("b", "#v == #v", "<0> = <1>", "r"),
    Form("b", "#v != 0", r"<0> \neq 0", "r"),
    Form("b", "forall(#b, (t, #i, oo))", r"\forall t \ge <1>: <0c>", "q"),
    Form("b", "forall(#b, (x, real))", r"\forall x \in \mathbb{R}: <0c>", "q"),
    Form("b", "forall(#b, (u, vector))", r"\forall u \in \mathbb{R}^d: <0c>", "q"),
    *(Form("b", f"exists(#b, ({name}, {LET[name]}))") for name in ("t", "a", "f", "X", "Z", "F")),
    *(Form("b", f"forall(#b, {name})") for name in ("T", "w", "h", "V", "F")),
    Form("b", "exists(#b, (@, #i, oo))"),
    Form("b", "convex(f) and smooth(h[#i], #r) and strongly_convex(f, #r) and minimizer(f, #v)"),
    Form("b", "almost_surely(#b)"),
    Form("b", "integrable(#r) or measurable(#v, F[#i]) or subfield(F[#i], history(#i))"),
    Form("b", "independent(X*#r, F[#i])"),
    Form("b", "eventually(#b, @)"),
    Form("b", "tends_to(#r, t, y)", r"\lim_{t \to \infty} <0j> = y", "q"),
    Form("b", "big_o(#r, @, #r) and big_omega(#r, @, #r)"),
]
TYPESET = [form for form in EVERY if form.latex]


class Formula(NamedTuple):
    plain: str
    latex: str
    level: str


class Writer:
    """`abbreviate` may put a macro in the place of any piece of LaTeX."""

    def __init__(self, choose: Choices, forms: Sequence[Form], abbreviate: Callable[[str], str] = str) -> None:
        self._choose, self._forms, self._abbreviate = choose, forms, abbreviate

    def __call__(self, sort: str = "b", depth: int = 0) -> Formula:
        is_leaf = depth > 0 and self._choose.among(range(_MAX_DEPTH + 1)) <= depth
        form = self._choose.among([x for x in self._forms if x.sort == sort and is_leaf == ("#" not in x.plain)])
        name = self._choose.among(_BOUND_NAMES) if "@" in form.plain else ""
        parts = [self(hole, depth + 1) for hole in re.findall(r"#(\w)", form.plain)]
        unused = iter(parts)
        plain = re.sub(r"#\w", lambda _: f"({next(unused).plain})", form.plain.replace("@", name))

        def fill(hole: re.Match[str]) -> str:
            part = parts[int(hole[1])]
            is_loose = _LEVELS.index(part.level) < _LEVELS.index(hole[2] or "q")
            joins_digits = hole[3] and re.match(r"\d", part.latex)
            written = self._abbreviate(part.latex)
            return self._choose.among(_BRACKETS).format(written) if is_loose or joins_digits else written

        latex = re.sub(r"<(\d)(\w?)(!?)>", fill, form.latex.replace("@", name))
        return Formula(plain, latex, parts[0].level if form.level == "=" else form.level)
