"""The prose, blocks and algorithms of a paper."""

# ruff: noqa: E501

import pytest
from outlines import outline, rows, shown

PROSE = r"""
An $L$-smooth $f,$ i.e., w.r.t.\ Eq.~2.1 \emph{holds} a.s. Done. ==> An $L$ - smooth $f$ , i.e. , w.r.t. Eq. 2.1 holds a.s. Done .
H\"older's and {\L}ojasiewicz\vspace{1em} \textcolor{red}{bounds} ==> Hölder's and Łojasiewicz bounds
\eqref{a} \Cref{b, c} \crefrange{d}{e} \citep[p.~3]{f} \label{g} ==> @a @b,c @d..e @@ #g
\title{T} lost \begin{document} a \par\par b \begin{thebibliography}{9} c \end{thebibliography} \end{document} d ==> a ¶ b
\section*{A} \subsection[s]{B $x$} \appendix \paragraph{C} ==> H1(A) H2(B $x$) H4A(C)
a\footnote{b} \begin{enumerate}[(i)] \item c \item[(A)] d \end{enumerate} ==> a aside<Footnote>(b) list<Enumerate>(• c • ( A ) d)
"""

BLOCKS = r"""
\newtheorem{a}{Lemma}[section] \newtheorem{b}[a]{Assumption} \section{} \begin{a}[T] x \end{a} \begin{b} y \end{b} ==> H1() result<Lemma 1.1 T>(x) assumption<Assumption 1.2>(y)
\declaretheorem[name=Definition, numberwithin=section]{a} \appendix \section{} \begin{a} x \end{a} ==> H1A() definition<Definition A.1>(x)
\newtheorem*{thm}{Tétel} \newtheorem{a}{Satz} \begin{thm} x \end{thm} \begin{a} y \end{a} ==> result<Tétel>(x) result<Satz 1>(y)
\newtheorem{thm}{Conjecture} \newtheorem{a}{Recipe} \begin{thm} x \end{thm} \begin{a} y \end{a} ==> remark<Conjecture 1>(x) remark<Recipe 1>(y)
\newtheorem{a}{Lemma} \renewcommand\thea{A} \begin{a} x \end{a} \begin{corollary} y \end{corollary} ==> result<Lemma>(x) result<Corollary>(y)
\begin{restatable}[T]{lemma}{main} x \end{restatable} \main* ==> result<Lemma T>(#restatable:main x) result<Lemma>(@restatable:main)
\begin{proof}[Proof of \cref{a}] x \end{proof} \begin{IEEEproof} y \end{IEEEproof} ==> proof<Proof Proof of @a>(x) proof<Proof>(y)
\newenvironment{why}[1]{\par{\bf Proof of #1.}}{\qed} \begin{why}{\ref{a}} x \end{why} ==> proof<Proof @a>(x)
\newenvironment{proofof}[1]{\begin{proof}[Of #1]}{\end{proof}} \begin{proofof}{\ref{a}} x \end{proofof} ==> proof<Proof Of @a>(x)
\newenvironment{pf}[1]{{\bf Proof of Lemma~\ref{#1}.}}{} \begin{pf}{a} x \end{pf} ==> proof<Proof @a>(x)
\newtheorem*{again}{Lemma~\ref{a}} \begin{again} x \end{again} ==> result<Lemma @a>(x)
\newtheorem{in}{Lemma} \newenvironment{mylemma}[1]{\renewcommand\thein{#1}\in}{\endin} \begin{mylemma}{\ref{a}} x \end{mylemma} ==> result<Mylemma @a>(x)
\newtheorem{goal}{Lemma} \newenvironment{boxed}{\goal}{\endgoal} \begin{boxed} x \end{boxed} y ==> result<Lemma 1>(x) y
\proof{Proof of \ref{a}.} x \endproof y ==> proof<Proof Proof of @a .>(x) y
\noindent{\bf Proof.} x \hfill $\square$ y ==> proof<Proof Proof .>(x) y
\textit{Proof:} x \begin{lemma} y \end{lemma} ==> proof<Proof Proof :>(x) result<Lemma>(y)
\newtheorem{a}{Lemma} \setcounter{a}{4} \addtocounter{a}{2} \begin{a} x \end{a} \setcounter{a}{\value{b}} \begin{a} y \end{a} ==> result<Lemma 7>(x) result<Lemma>(y)
\begin{algorithm} \Repeat{$a$}{$b$} \end{algorithm} ==> algorithm<Algorithm>(/ repeat / $b$ / until $a$)
\begin{corrected} x \end{corrected} \begin{lemma} \begin{itemize} y \end{lemma} z ==> x result<Lemma>(list<Itemize>(y)) z
"""

LINES = r"/ input $x$ / for $t$ / branch<If if $a$>(/ $b$) / branch<If else if $c$>(/ $d$) / branch<If else>(/ $e$) / end for / return $x$"
ALGORITHMS = r"""
\begin{algorithmic}[1] \REQUIRE $x$ \FOR{$t$} \IF{$a$} \STATE $b$ \COMMENT{$z$} \ELSIF{$c$} \STATE $d$ \ELSE \STATE $e$ \ENDIF \ENDFOR \RETURN $x$ \end{algorithmic}
\begin{algorithmic} \Require $x$ \For{$t$} \If{$a$} \State $b$ \ElsIf{$c$} \State $d$ \Else \State $e$ \EndIf \EndFor \State \Return $x$ \end{algorithmic}
\SetKwInOut{In}{Input} \In{$x$} \For{$t$}{\uIf{$a$}{$b$ \tcp*{$z$}} \uElseIf{$c$}{$d$\;} \lElse{$e$}} \Return{$x$}
"""


@pytest.mark.parametrize(("text", "expected"), rows(PROSE) + rows(BLOCKS))
def test_structure(tmp_path, text, expected):
    assert shown(outline(tmp_path, text).items) == expected


@pytest.mark.parametrize("body", ALGORITHMS.strip().splitlines())
def test_algorithms(tmp_path, body):
    text = rf"\begin{{figure}} \begin{{algorithm}}[t] \caption{{T}} {body} \end{{algorithm}} \end{{figure}}"
    assert shown(outline(tmp_path, text).items) == f"aside<Figure>(algorithm<Algorithm 1 T>({LINES}))"
