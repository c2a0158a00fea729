"""How the displays of a paper are cut into chains."""

# ruff: noqa: E501

import pytest
from outlines import outline, rows, shown

CONTINUED = r"""
a &\le b \\ &= c \nonumber \\[2pt] &< d. ==> a [\le] b [=] c [<] d
a &\le b \\ &\quad + c \\ &\qquad - d \\ & \times e ==> a [\le] b + c - d \times e
a = & b \\ + & c \\ - & d \\ \le & e ==> a [=] b + c - d [\le] e
a &\le b + {} \\ & c ==> a [\le] b + c
a &\le b + \\ & + c ==> a [\le] b + c
a &\le b - \\ & - c ==> a [\le] ?
a &= \\ &= b ==> a [=] b
& a + b \\ &\quad \le c ==> a + b [\le] c
&\le c ==> [\le] c
a &\le 2 \left( b \right. \\ &\quad \left. - c \right) ==> a [\le] 2 \left( b - c \right)
a &\le (b + c) \\ &\quad (d + e) ==> a [\le] (b + c) (d + e)
a &\le \sum_i \\ &\quad b_i ==> a [\le] \sum_i b_i
a &\le b \\ -c &\le d ==> a [\le] b || -c [\le] d
& a \le b, \\ & c \\ & \le d ==> a [\le] b || c [\le] d
a &= 1 \\ &\vdots \\ c &= 3 ==> a [=] 1 || c [=] 3
a &\le \|b \\ &\quad + c\| \le \|d \\ &\quad + e\| ==> a [\le] \|b + c\| [\le] \|d + e\|
"""

UNCLEAR = r"""
& a \le b \\ & -c \le d \\ & \le e ==> a [\le] ? || ? [\le] d [\le] e
a &\le b \\ &\quad c \\ &\le d \\ &\le e ==> a [\le] ? || ? [\le] d [\le] e
& a \le b \\ & (c + d) ==> a [\le] ? || ?
a &\le (b \\ &\le c \\ &\le d ==> a [\le] ? [\le] c [\le] d
a &\le b) \\ &\le c \\ &\le d ==> ? [\le] ? [\le] c [\le] d
P(X > a \le b ==> ? [>] ? [\le] ?
a &\le b \quad c ==> a [\le] ? <$c$>
2 \quad a \le b ==> 2 | ? [\le] b
a = 1 \ b = 2 ==> a [=] ? [=] 2
a = b \quad -c \le d ==> a [=] ? [\le] d
a &= b & c &= d \\ &= e ==> a [=] b | c [=] d || ? [=] e
a &= 1 && \text{if } b > 0 \\ &= 0 && \text{otherwise} ==> a [=] 1 <if $b > 0$> [=] ? <otherwise>
a \le b, \quad + c ==> a [\le] ? <,>
a &\le ==> a [\le] ?
\begin{array}{ll} \text{s.t.} & a \le b \\ & -c \le d \end{array} ==> <s.t.> a [\le] ? || ? [\le] d
a + <u, v> = b ==> ?
a &\le (b && \text{by Young} \\ & + c) ==> a [\le] ?
\forall x f(x) \le 1 ==> <\forall> ? [\le] 1
"""

SEVERAL = r"""
a = 1, \quad b = 2 ==> a [=] 1 | <,> b [=] 2
a = 1, b = 2; c = 3 ==> a [=] 1 | <,> b [=] 2 | <;> c [=] 3
a &= b & c &= d ==> a [=] b | c [=] d
G, D > 0, \quad x, y \in X ==> G, D [>] 0 | <,> x, y [\in] X
0 < a, b < 1 ==> 0 [<] a, b [<] 1
a \le c^2 \quad \text{where } c = 2 ==> a [\le] c^2 | <where> c [=] 2
a \le b \quad \mbox{and} \quad -c \le d ==> a [\le] b | <and> -c [\le] d
a &\le b \quad \text{and} \\ c &\le d ==> a [\le] b || <and> c [\le] d
\min_x \quad & f(x) \\ \mathrm{s.t.} \quad & Ax = b ==> \min_x f(x) || <s.t.> Ax [=] b
\min_x f(x) \;\; s.t. \;\; x \in X ==> \min_x f(x) | <s.t.> x [\in] X
a \le b \implies c \le d ==> a [\le] b | <\implies> c [\le] d
a &\le b \\ \Rightarrow -c &\le d \\ &\le e ==> a [\le] b || <\implies> -c [\le] d [\le] e
a \le b \overset{(i)}{\Longleftrightarrow} \\ c \le d ==> a [\le] b || <\iff ( i )> c [\le] d
\forall t \in [T]: \quad a_t \le b ==> <\forall $t \in [T]$ :> a_t [\le] b
\text{Let} \tag{P} \\ a = b ==> <Let ( P )> a [=] b
\forall t, a_t \le b ==> <\forall $t$ ,> a_t [\le] b
\forall x, y \in X \; f(x) \le f(y) ==> <\forall $x, y \in X$> f(x) [\le] f(y)
\exists c > 0 \text{ such that } a \le c ==> <\exists $c > 0$ such that> a [\le] c
\text{if } a > 0, \text{ then } b > 0 ==> <if $a > 0$ , then> b [>] 0
z = 0, \\ \text{if } a > 0, \\ \text{then } b > 0 ==> z [=] 0 || <if $a > 0$ , then> b [>] 0
a &\le b. \intertext{Hence, for $t > 0$,} c &\le d ==> a [\le] b || <Hence , for $t > 0$ ,> c [\le] d
a) \quad & x = 1 \\ b) \quad & y = 2 ==> <( a )> x [=] 1 || <( b )> y [=] 2
\begin{cases} a = 1, \\ b = 2 & \text{if } c > 0 \end{cases} ==> a [=] 1 || b [=] 2 <if $c > 0$>
\left\{ \begin{array}{rcl} a &=& 1 \\ b &=& 2 \end{array} \right. ==> a [=] 1 || b [=] 2
\left. \begin{aligned} a &= 1 \\ b &= 2 \end{aligned} \right\} ==> a [=] 1 || b [=] 2
\left. \begin{aligned} a &= 1 \\ b &= 2 \end{aligned} \right\} \text{ if } c > 0 ==> a [=] 1 <if $c > 0$> || b [=] 2 <if $c > 0$>
\begin{cases} a = 1 \\ b = 2 & \text{if } c > 0 \end{cases}. ==> a [=] 1 || b [=] 2 <if $c > 0$>
c > 0 \implies \begin{cases} a = 1 \\ b = 2 \end{cases} \\ d = 3 ==> c [>] 0 | <\implies> a [=] 1 || <\implies> b [=] 2 || d [=] 3
\forall t: \begin{aligned} a_t &= 1 \\ b_t &= 2 \end{aligned} ==> <\forall $t$ :> a_t [=] 1 || <\forall $t$ :> b_t [=] 2
a_t = 1 \quad \forall t, \qquad b_t \le 2 \quad \forall t ==> a_t [=] 1 <\forall $t$> | <,> b_t [\le] 2 <\forall $t$>
"""

TRAILING = r"""
a_t \le b \quad \forall t \in [T]. ==> a_t [\le] b <\forall $t \in [T]$>
a \le b \text{ for all } x, y \in X ==> a [\le] b <for all $x, y \in X$>
a \le b \quad \text{for all $x \in X$.} ==> a [\le] b <for all $x \in X$>
a_t \le b, \quad t = 1, \dots, T ==> a_t [\le] b <, $t = 1, \dots, T$>
a_t \le b, t = 1, 2, ..., T ==> a_t [\le] b <, $t = 1, 2, ..., T$>
a_t \le b, \quad t \ge 0 ==> a_t [\le] b <, $t \ge 0$>
a_t \le b, \quad t \ge t_0 + 1, \quad 0 \le i < n ==> a_t [\le] b <, $t \ge t_0 + 1$ , $0 \le i < n$>
a_t \le b \ t \in [T] ==> a_t [\le] b <$t \in [T]$>
a_t \le b \quad (t \ge 1) ==> a_t [\le] b <( $t \ge 1$ )>
a_t &\le b, \\ &\qquad t = 1, \ldots, T ==> a_t [\le] b <$t = 1, \ldots, T$>
a \le b \quad \text{if } c > 0 \text{ and } d > 0 ==> a [\le] b <if $c > 0$ and $d > 0$>
a \le b \quad a.s. ==> a [\le] b <a.s.>
a \le b \quad \text{w.p. } 1-\delta ==> a [\le] b <w.p. $1-\delta$>
a \le b \text{ with probability at least } 1-\delta ==> a [\le] b <with probability at least $1-\delta$>
a_t \to 0 \quad {\rm as} \ t \to \infty ==> a_t [\to] 0 <as $t \to \infty$>
a &\le b && \text{on $A_t$} \\ &\le c && \text{Jensen} ==> a [\le] b <on $A_t$> [\le] c <Jensen>
a &\le b \quad (\text{by } \eqref{e}) \\ &\quad + c \tag{Young} ==> a [\le] b + c <( by @e ) ( Young )>
a &\le b \\ & \quad \text{(since $c > 0$)} \\ &\le d ==> a [\le] b <( since $c > 0$ )> [\le] d
a &\le b \intertext{and if $c > 0$} &\le d ==> a [\le] b [\le] d <and if $c > 0$>
a \overset{(a)}{\le} b \stackrel{\eqref{e}, \text{Young}}{=} c ==> a [\le <( a )>] b [= <@e , Young>] c
a \le^{(i)} b \mathop{=}\limits_{d} c. \qquad \blacksquare ==> a [\le <( i )>] b [= <d>] c
a \le b \quad \triangleright \text{ by Young} ==> a [\le] b <by Young>
a \overset{d}{=} b \xrightarrow[n \to \infty]{} c ==> a [= <d>] b [\to <$n \to \infty$>] c
a \overset{\text{def}}{=} b \triangleq c \eqqcolon d \mathrel{\mathop:}= e ==> a [:=] b [:=] c [=:] d [:=] e
"""

SIDES = r"""
\Pr(X > a) \le \left< u, v \right> + <u, w> ==> \Pr(X > a) [\le] \langle u, v \rangle + \langle u, w\rangle
|\{i : a_i > 0\}| = \left| a < b \right| ==> |\{i : a_i > 0\}| [=] \left| a < b \right|
f|_{x=0} = g|_{x=1} ==> f|_{x=0} [=] g|_{x=1}
x \in ]0, 1[, \quad y \not\in V^\perp ==> x [\in] ]0, 1[ | <,> y [\not\in] V^\perp
\text{Regret}_T \le \text{dist}(x, X) + \text{(I)} ==> \text{Regret}_T [\le] \text{dist}(x, X) + \text{(I)}
a = b + \text{higher order terms} ==> a [=] b + \text{higher order terms}
\displaystyle {a \over b} {\color{red} \le c} + \textcolor{blue}{d}\text{.} ==> {\frac{a }{ b}} [\le] c + d
\boxed{a \le b} ==> a [\le] b
a = \underbrace{b + c}_{A} - \underbrace{d + e}_{B} ==> a [=] b + c - {d + e}
a = \underset{A}{\underbrace{b + c}} + d ==> a [=] b + c + d
a = b \kern-2pt + c \mkern 1mu d ==> a [=] b + c \, d
a &= 2 \cdot \\ & \underbrace{b + c}_{A} ==> a [=] 2 \cdot {b + c}
a &= \underbrace{b + c}_{A} \\ & \times d ==> a [=] {b + c} \times d
a = \underset{x}{\min} f + \underset{x}{\operatorname{argmin}} f ==> a [=] \min_{x} f + \operatorname{argmin}_{x} f
\mathop{\rm tr} A = {\bf x}_{\mbox{\tiny new}} + \mbox{\boldmath$y$} ==> {\rm tr} A [=] {\bf x}_{\mbox{new}} + \boldsymbol{y}
a = \begin{cases} 1 & b > 0 \\[1ex] 0 & b \le 0 \end{cases} ==> a [=] \begin{cases} 1 & b > 0 \\ 0 & b \le 0 \end{cases}
a = \left\{ {\begin{array}{ll} 1 & b > 0 \end{array}} \right. ==> a [=] \begin{cases} 1 & b > 0 \end{cases}
a = \begin{cases*} 1 & if $b > 0$ \end{cases*} ==> a [=] \begin{cases} 1 &\text{if $b > 0$ }\end{cases}
\begin{pmatrix} a \\ b \end{pmatrix} = v ==> \begin{pmatrix} a \\ b \end{pmatrix} [=] v
\resizebox{\linewidth}{!}{$\begin{aligned} a &\le b \\ &\le c \end{aligned}$} ==> a [\le] b [\le] c
"""

ENVIRONMENTS = r"""
\begin{multline} a \le b \\ - c \\ \le d \end{multline}
\begin{eqnarray*} \lefteqn{a} \\ & \le & b \\ && - c \\ & \le & d \end{eqnarray*}
\begin{IEEEeqnarray}{rCl} a & \le & b - c \IEEEnonumber \\ & \le & d \end{IEEEeqnarray}
\begin{subequations}\begin{alignat}{2} a &\le b - c \\ &\le d \end{alignat}\end{subequations}
\begin{empheq}[box=\fbox]{align} a &\le b - c \\ &\le d \end{empheq}
\begin{dmath} a \le b - c \le d \end{dmath}
$$ \eqalign{a &\le b - c \cr &\le d} $$
\[ \begin{array}{l} a \\ \le b - c \\ \le d \end{array} \]
"""


@pytest.mark.parametrize(
    ("body", "expected"), [x for table in (CONTINUED, UNCLEAR, SEVERAL, TRAILING, SIDES) for x in rows(table)]
)
def test_chains(tmp_path, body, expected):
    assert shown(outline(tmp_path, rf"\begin{{align}} {body} \end{{align}}").items) == expected


@pytest.mark.parametrize("text", ENVIRONMENTS.strip().splitlines())
def test_environments(tmp_path, text):
    assert shown(outline(tmp_path, text).items) == r"a [\le] b - c [\le] d"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_relation_is_at_the_line_of_its_sign(tmp_path, newline):
    text = r"""\def\below{\le} \newcommand\rows[1]{\begin{align}#1\end{align}}
        \rows{a % = 0
          &\below b \label{x} \\
          &+ \underbrace{c}_{\ge 0} \label{y} \\

          &= d.}"""
    [display] = outline(tmp_path, "\N{BYTE ORDER MARK}" + text.replace("\n", newline)).items
    assert [(x.location.line, x.labels) for x in display.chains[0].relations] == [(3, ("x", "y")), (6, ())]
    assert [(x.part, x.note, x.location.line) for x in display.braces] == [("c", r"\ge 0", 4)]
    assert (display.location.line, display.labels, display.ends_sentence) == (2, ("x", "y"), True)
