"""Macros, tests and hidden text in a paper."""

# ruff: noqa: E501

import pytest
from outlines import outline, rows, shown

from proofcheck import InputError

EXPANDED = r"""
\newcommand\m[2][2]{#1#2} $\m a + \m[3]{b}$ ==> $2a + 3b$
\def\<#1,#2>{\langle #1,#2\rangle} $\<u,{v,w}>$ ==> $\langle u,v,w\rangle$
\def\a{x} \edef\b{\a\noexpand\a} \def\a{y} $\b$ ==> $xy$
\def\d#1{\expandafter\def\csname v#1\endcsname{\vec #1}} \def\l#1{\ifx\l#1\else\d#1\expandafter\l\fi} \l xyz\l $\vz$ ==> $\vec z$
\makeatletter\@for\n:=a,b\do{\expandafter\edef\csname v\n\endcsname{\noexpand\vec{\n}}} $\vb$ ==> $\vec{b}$
\def\x{y} \foreach \x in {A,...,Z}{\expandafter\xdef\csname c\x\endcsname{\noexpand\mathcal{\x}}} $\cF\x$ ==> $\mathcal{F}y$
\def\do#1{\csdef{b#1}{\mathbf{#1}}} \docsvlist{x, y} $\by$ ==> $\mathbf{y}$
\NewDocumentCommand\m{s o O{2} m}{\IfBooleanT{#1}{-}\IfNoValueF{#2}{#2}#3#4} $\m a + \m*[b][3]c$ ==> $2a + -b3c$
\NewDocumentCommand\m{e{_} d()}{E\IfValueT{#1}{_#1}\IfValueT{#2}{[#2]}} $\m_t(f(x)) \m$ ==> $E_t[f(x)] E$
\newcommandx\m[3][1=a, 3={c}]{#1#2#3} $\m{b} + \m[x]{y}[z]$ ==> $abc + xyz$
\DeclarePairedDelimiterX\s[1]\{\}{\def\given{\delimsize|}#1} $\s[\big]{a\given b}$ ==> $\left\{ a| b\right\}$
\DeclarePairedDelimiterXPP\n[2]{2}(){_#1}{#2} $\n*{p}{x}$ ==> $2\left( x\right)_p$
\def\m{\@ifstar{a}{b}} $\m*\m$ ==> $ab$
\newcommand\m[1][]{\ifthenelse{\equal{#1}{}}{x}{x_#1}} $\m + \m[t]$ ==> $x + x_t$
\def\m#1{\ifx\relax#1\relax 0\else#1\fi} $\m{} + \m{\mathbf{x}}$ ==> $0 + \mathbf{x}$
\def\m#1{\if\relax\detokenize{#1}\relax 0\else#1\fi} $\m{} + \m{y}$ ==> $0 + y$
\def\m{\ifmmode x\else$y$\fi} \m{} $\m$ ==> $y$ $x$
\def\m{\ensuremath{\eta}\xspace} \m $2\m$ ==> $\eta$ $2\eta$
\def\m#1{\MakeUppercase{#1}} $\m{x}$ ==> $X$
\newcommand\make[2]{\newcommand#1[1]{#2(##1)}} \make\m f $\m x$ ==> $f(x)$
\def\({\left(} \def\){\right)} \def\e{\ensuremath{e}} $\(a\)$ \e ==> $\left(a\right)$ $e$
\newenvironment{eqs}[1]{\begin{equation}#1\begin{aligned}}{\end{aligned}\end{equation}} \begin{eqs}2 a &= b \end{eqs} ==> 2 a [=] b
\newenvironment{eqs}{\csname align*\endcsname}{\endalign} \begin{eqs} a &= b \end{eqs} ==> a [=] b
\NewEnviron{eqs}{\[\BODY\]} \begin{eqs} a = b \end{eqs} ==> a [=] b
\def\m{a} {\def\m{b}$\m$} \begin{center}\def\m{c}\end{center} $\m$ ==> $b$ $a$
\def\m{a} \AtBeginDocument{\def\m{b}} \begin{document} $\m$ ==> $b$
\ifdefined\m\else\def\m{a}\fi \@ifundefined{m}{\def\m{b}}{} $\m$ ==> $a$
\def\v{2} \ifnum\v>1 $a$\else$b$\fi \newtoggle{t}\toggletrue{t} \iftoggle{t}{$c$}{$d$} ==> $a$ $c$
\usepackage{physics} $\norm*{\grad f} \qty(a) \dv{f}{x}$ ==> $\left\lVert \nabla f\right\rVert (a) \frac{\mathrm{d} f}{\mathrm{d} x}$
\newcommand\todo[1]{#1} \newcommand\st{s} \todo{$\st$} ==> $s$
a \iffalse $b$ \ifx c \fi \else d \fi \sout{$e$} \todo[inline]{$f$} \begin{comment} $g$ \end{comment} % $h$ ==> a d
\let\mathcal\relax \DeclareMathAlphabet{\mathcal}{}{}{}{} $\mathcal{L}$ ==> $\mathcal{L}$
\long\def\/*#1*/{} \/* $a * b$ */ \newcommand\E[1][]{E_{#1}} $\E x$ ==> $E x$
\def\is{\mathrel{\vcenter{\baselineskip0.5ex\hbox{.}\hbox{.}}}=} \[ a \is b \] ==> a [:=] b
\newif\ifold \ifold \[ a = b \] \fi \newcommand\hide[1]{} \hide{\[ c = d \]} e ==> e
"""

UNCERTAIN = r"""
\def\m{\m x} \[ a = \m = b = c \] \def\n{d} $\n$ ==> a [=] ? [=] b [=] c $d$
\def\m{\m x, } \[ \m + 1 = b \] ==> ? [=] b
\def\d#1{#1#1#1#1#1#1#1#1} \def\n{e} $\d{\d{\d{\d{\d{\d{\d{\d{}}}}}}}}$ $\n$ ==> $?$ $e$
\ifpdf \def\m{a} \else \def\m{b} \fi $\m$ $c$ ==> $?$ $c$
\if@twocolumn \[ a = b \] \else $c$ \fi $d$ ==> ? [=] ? $?$ $d$
$a \ifodd\x b \fi$ $\ifthenelse{\lengthtest{1pt>\x}}{a}{b}$ ==> $?$ $?$
\ExplSyntaxOn \NewDocumentCommand{\m}{m}{\tl_use:N #1} \ExplSyntaxOff $\m a$ ==> $?$
\def\m(#1){#1} $\m a$ $\m(b)$ ==> $?$ $b$
\def\m{\@unknown a} $\m$ ==> $?$
$a \par $b$ \[ c = {d \] $e$ ==> $?$ ¶ $b$ c [=] ? $e$
\begin{equation} a = b \[ c = d \] ==> ? [=] ? c [=] d
"""


@pytest.mark.parametrize(("text", "expected"), rows(EXPANDED) + rows(UNCERTAIN))
def test_macros(tmp_path, text, expected):
    assert shown(outline(tmp_path, text).items) == expected


def test_only_a_formula_that_holds_a_stray_byte_is_unread(tmp_path):
    found = outline(tmp_path, b"% Poincar\xe9\n$a$ $b\xd7c$ \\[ d = e = f\xd7g \\]")
    assert shown(found.items) == "$a$ $?$ d [=] e [=] ?"


@pytest.mark.parametrize(
    "text", [r"\def\m{\m\m}" + r"$\m$" * 400, r"\def\m#1{}" + r"\m{" * 3000], ids=["runaways", "open"]
)
def test_hostile_input_is_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"paper.tex:1: macros expand to more than"):
        outline(tmp_path, text)
