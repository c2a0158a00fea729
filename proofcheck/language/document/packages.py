"""Commands of LaTeX and of common packages, in terms of the few that the readers know."""


def _each(names: str, definition: str) -> str:
    """The same definition for each name, which stands in it as NAME."""
    return "".join(definition.replace("NAME", name) for name in names.split())


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _hiding(names: str, arguments: str = "") -> str:
    return _each(names, rf"\NewDocumentCommand\NAME{{{arguments}}}{{}}")


_LATEX = (
    _hiding("xspace protect long outer protected makeatletter makeatother delimsize nonscript leavevmode unskip")
    + _hiding("empty @empty nobreak phantomsection")
    + _hiding("sout xout todo deleted marginpar marginnote missingfigure index glossary nocite tikzmark @gobble", "o m")
    + _hiding("hypersetup tikzset pgfplotsset lstset typeout message PackageWarning PackageInfo pdfbookmark", "o m")
    + _hiding("PassOptionsToPackage DeclareUnicodeCharacter pdfstringdefDisableCommands", "m g")
    + _each("added hl uline", r"\newcommand\NAME[2][]{#2}")
    + _each("hbox fbox", r"\def\NAME{\mbox}")
    + _each("scalebox raisebox rotatebox colorbox adjustbox parbox", r"\NewDocumentCommand\NAME{o m o o}{\mbox}")
    + _each("makebox framebox", r"\NewDocumentCommand\NAME{o o}{\mbox}")
    + _each("equation align gather multline eqnarray aligned split", r"\def\NAME{\begin{NAME}}\def\endNAME{\end{NAME}}")
    + _each(
        "equation* align* gather*", r"\def\csname NAME\endcsname{\begin{NAME}}\def\csname endNAME\endcsname{\end{NAME}}"
    )
    + _each("true false", r"\def\toggleNAME#1{\csname#1NAME\endcsname}\def\boolNAME{\toggleNAME}")
    + _each("newboolean provideboolean newbool newtoggle", r"\def\NAME#1{\expandafter\newif\csname if#1\endcsname}")
    + _each("setboolean setbool settoggle", r"\def\NAME#1#2{\csname#1#2\endcsname}")
    + _each("iftoggle ifbool", r"\def\NAME#1{\ifthenelse{\boolean{#1}}}")
    + _each("@ifpackageloaded @ifclassloaded IfFileExists", r"\def\NAME#1{\ifthenelse{?}}")
    + r"""
\def\space{ } \def\mleft{\left} \def\mright{\right} \def\widebar{\overline}
\def\mathpalette#1#2{#1\displaystyle{#2}} \def\vdotswithin#1{\vdots} \def\shortvdotswithin#1{\vdots\\}
\def\mathchoice#1#2#3#4{#1} \def\texorpdfstring#1#2{#1} \def\@firstofone#1{#1}
\def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \newcommand\replaced[3][]{#2}
\NewDocumentCommand\resizebox{s m m}{\mbox} \def\fcolorbox#1#2{\mbox}
\def\@ifstar#1{\@ifnextchar*{\@firstoftwo{#1}}}
\def\@namedef#1{\expandafter\def\csname#1\endcsname} \def\@nameuse#1{\csname#1\endcsname}
\def\csdef{\@namedef} \def\csuse{\@nameuse} \def\ifundef#1#2#3{\ifdef{#1}{#3}{#2}}
\def\IfBooleanT#1#2{\IfBooleanTF{#1}{#2}{}} \def\IfBooleanF#1{\IfBooleanTF{#1}{}}
\def\IfNoValueT#1#2{\IfNoValueTF{#1}{#2}{}} \def\IfNoValueF#1{\IfNoValueTF{#1}{}}
\def\IfValueTF#1#2#3{\IfNoValueTF{#1}{#3}{#2}} \def\IfValueT{\IfNoValueF} \def\IfValueF{\IfNoValueT}
\def\IfBlankTF{\ifblank} \def\ifempty{\ifblank} \def\notblank#1#2#3{\ifblank{#1}{#3}{#2}}
\def\forcsvlist#1#2{\@for\@item:=#2\do{\expandafter\@apply\expandafter{\@item}{#1}}} \def\@apply#1#2{#2{#1}}
\def\undef#1{\let#1\undefined} \def\excludeversion{\excludecomment} \def\docsvlist{\forcsvlist\do}
\def\foreach#1in#2#3{\begingroup\@for#1:=#2\do{#3}\endgroup}
\def\@fontswitch#1#2{#2} \def\ding#1{(#1)} \def\textcircled#1{(#1)} \NewDocumentCommand\tikz{o m}{(*)}
\def\eqalign#1{\begin{aligned}#1\end{aligned}} \def\displaylines#1{\begin{gathered}#1\end{gathered}}
\def\splitfrac#1#2{#1 #2} \def\splitdfrac{\splitfrac}
"""
)

# Each takes braces or any bracket.
_FENCED = r"""\NewDocumentCommand\NAME{t\big t\Big t\bigg t\Bigg g}{\IfNoValueTF{#5}{}{\left\{#5\right\}}}"""
_OPERATOR = r"\NewDocumentCommand\NAME{g}{\operatorname{NAME}\IfValueT{#1}{\left(#1\right)}}"
_PHYSICS = (
    _each("qty quantity", _FENCED)
    + _each("tr Tr rank erf", _OPERATOR)
    + _each("abs absolutevalue", r"\DeclarePairedDelimiter\NAME{\lvert}{\rvert}")
    + _each("vb vectorbold", r"\NewDocumentCommand\NAME{s m}{\mathbf{#2}}")
    + _each("grad gradient", r"\NewDocumentCommand\NAME{g}{\nabla\IfValueT{#1}{ #1}}")
    + _each("ip innerproduct braket", r"\NewDocumentCommand\NAME{s m g}{\langle #2, \IfValueTF{#3}{#3}{#2}\rangle}")
    + _each("qq qqtext", r"\NewDocumentCommand\NAME{s m}{\quad\text{#2}\quad}")
    + _each(
        "if then else otherwise unless given using since for all and or as in", r"\def\qNAME{\quad\text{NAME}\quad}"
    )
    + r"""
\DeclarePairedDelimiter\norm{\lVert}{\rVert} \DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty{[}{]}
\DeclarePairedDelimiter\Bqty\{\} \DeclarePairedDelimiter\vqty\lvert\rvert
\NewDocumentCommand\order{s m}{\mathcal{O}\left(#2\right)} \def\trace{\tr} \def\Trace{\Tr}
\NewDocumentCommand\vu{s m}{\hat{\mathbf{#2}}} \NewDocumentCommand\va{s m}{\vec{#2}}
\def\vdot{\cdot} \def\cross{\times} \def\laplacian{\Delta} \def\qc{,\quad}
\NewDocumentCommand\dd{o g}{\,\mathrm{d}\IfValueT{#1}{^{#1}}\IfValueT{#2}{ #2}}
\def\@derivative#1#2#3#4{\IfValueTF{#4}
  {\frac{#1\IfValueT{#2}{^{#2}} #3}{#1 #4\IfValueT{#2}{^{#2}}}}
  {\frac{#1\IfValueT{#2}{^{#2}}}{#1 #3\IfValueT{#2}{^{#2}}}}}
\NewDocumentCommand\dv{s o m g}{\@derivative{\mathrm{d}}{#2}{#3}{#4}} \def\derivative{\dv}
\NewDocumentCommand\pdv{s o m g g}{\IfValueTF{#5}
  {\frac{\partial^2 #3}{\partial #4 \partial #5}}{\@derivative{\partial}{#2}{#3}{#4}}}
"""
)

PACKAGES = {
    "latex": _LATEX,
    "physics": _PHYSICS,
    "soul": _hiding("st", "m") + r"\def\ul#1{#1}",
    "commath": r"""\newcommand\norm[2][]{\left\lVert#2\right\rVert} \newcommand\abs[2][]{\left\lvert#2\right\rvert}
        \newcommand\del[2][]{\left(#2\right)} \newcommand\sbr[2][]{\left[#2\right]}
        \newcommand\cbr[2][]{\left\{#2\right\}} \def\dif{\,\mathrm{d}}""",
    "braket": r"\def\braket#1{\langle#1\rangle} \def\Braket{\braket} \def\set#1{\{#1\}} \def\Set{\set}",
}
# A copy of one of these beside a paper is not read, since the readers know what matters of it.
KNOWN_PACKAGES = frozenset(PACKAGES) | _names(
    "algorithm algorithmic algorithmicx algpseudocode algorithm2e amsmath amssymb amsthm amsfonts mathtools bm bbm "
    "natbib cite cleveref hyperref url fancyhdr xspace nicefrac thmtools thm-restate ntheorem enumitem caption "
    "subcaption subfigure subfig booktabs multirow xcolor color graphicx etoolbox xparse ifthen xifthen comment "
    "todonotes ulem breqn empheq IEEEtrantools lineno microtype eso-pic forloop times wrapfig float"
)
# Redefining these changes how a paper looks, and never what it says.
FIXED = _names(
    r"""\label \tag \ref \eqref \cref \Cref \autoref \cite \citep \citet \begin \end \left \right \nonumber \notag \\
    \small \footnotesize \scriptsize \normalsize \tiny \large \Large \LARGE \huge \Huge \par \item \footnote \caption
    \chapter \section \subsection \subsubsection \paragraph \subparagraph \appendix \maketitle \title \author
    \thanks \bibliography \newtheorem \proof \endproof \qed \widebar \input \include \usepackage
    \relax \else \fi \def \let \csname \expandafter"""
)
