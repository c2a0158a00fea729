"""A generated statement as a .tex file, with parts of it behind macros and amid text that must be passed over."""

import re

from .choices import Choices
from .formulas import TYPESET, Writer

_DEFINITIONS = (
    r"\newcommand{NAME}{BODY}",
    r"\newcommand*NAME{BODY}",
    r"\defNAME{BODY}",
    r"\providecommand{NAME}{BODY} \providecommand{NAME}{0}",
    r"\newcommand{NAME}{0} \renewcommand{NAME}{BODY}",
    r"\newcommand{NAME}{\ensuremath{BODY}\xspace}",
    r"\defNAMEold{BODY} \letNAMENAMEold \defNAMEold{0}",
    r"\iffalse \defNAME{0} \else \defNAME{BODY} \fi",
    "\\defNAME{BODY} % \\defNAME{0}\n",
    r"\expandafter\def\csname SPELLING\endcsname{BODY}",
    r"\ifdefinedNAME \defNAME{0} \else \defNAME{BODY} \fi",
    r"\defNAME{\ifmmode BODY\else 0\fi}",
    r"\defNAME{BODY} \begingroup \defNAME{0} \endgroup",
)
_PASSING_ON = {  # the use of a macro that stands for its argument, and its definition
    r"\only{BODY}": r"\newcommand{\only}[1]{#1}",
    r"\second{0}{BODY}": r"\def\second#1#2{#2}",
    r"\chosen[{BODY}]{0}": r"\newcommand{\chosen}[2][0]{#1}",
    r"\upto{BODY}\stop ": r"\def\upto#1\stop{#1}",
    r"\starred*{0}{BODY}": r"\NewDocumentCommand{\starred}{s m m}{\IfBooleanTF{#1}{#3}{#2}}",
    r"\twice{BODY}": r"\NewDocumentCommand{\twice}{m}{\only{#1}}",
}
_DISPLAYS = (
    "\\begin{equation}\\label{it}\nBODY\n\\end{equation}",
    "\\begin{equation}\nBODY . % + 1\n\\label{it}\n\\end{equation}",
    "\\begin{align}\n  & BODY , \\label{it}\n\\end{align}",
    "\\begin{gather}\nx = 0 \\label{other} \\\\[2pt]\nBODY \\label{it}\n\\end{gather}",
    "\\begin{equation}\\begin{split}\nBODY\n\\end{split}\\label{it}\\end{equation}",
)
_PROSE = (
    "",
    "% \\begin{equation} 0 = 1 \\label{it} \\end{equation}",
    "It is 100\\% sure that $x = 0$.",
    "\\begin{verbatim} \\label{it} { % \\end{verbatim}",
    "\\iffalse \\[ 0 = 1 \\label{it} \\] \\fi",
)


def paper(choose: Choices) -> tuple[str, str]:
    """The file, and the plain form of the display that is labelled `it`."""
    definitions = list(_PASSING_ON.values())

    def abbreviate(latex: str) -> str:
        if not choose.one_in(4):
            return latex
        if choose.one_in(2):
            return choose.among(list(_PASSING_ON)).replace("BODY", latex)
        name = "\\my" + re.sub(r"\d", lambda digit: "abcdefghij"[int(digit[0])], str(len(definitions)))
        definitions.append(
            choose.among(_DEFINITIONS).replace("NAME", name).replace("SPELLING", name[1:]).replace("BODY", latex)
        )
        return name + " "

    display, before, after = choose.among(_DISPLAYS), choose.among(_PROSE), choose.among(_PROSE)
    formula = Writer(choose, TYPESET, abbreviate)()
    text = [r"\begin{document}", before, display.replace("BODY", formula.latex), after, r"\end{document}"]
    return "\n".join([r"\documentclass{article}", *definitions, *text]), formula.plain
