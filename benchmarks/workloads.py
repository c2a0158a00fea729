"""Claim files of any size, drawn from a seed. Each claim says which verdict it must get."""

import itertools
import json
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Any

Table = dict[str, Any]  # the keys of one [[claim]]
Template = Callable[[int, int, str], Table]  # from two positive integers and the constant to use


def _young(p: int, q: int, K: str) -> Table:
    return {"given": ["c > 0"], "show": f"{2 * p * q}*x*y <= {K}*({p**2}*c*x**2 + {q**2}*y**2/c)"}


def _step_size(p: int, q: int, K: str) -> Table:
    return {"given": ["L > 0", f"0 < eta <= {p}/({q}*L)"], "show": f"{q}*L*eta**2 <= {K}*{p}*eta"}


def _roots(p: int, q: int, K: str) -> Table:
    return {"given": ["a >= 0", "b >= 0"], "show": f"sqrt({p}*a + {q}*b) <= {K}*(sqrt({p}*a) + sqrt({q}*b))"}


def _logarithm(p: int, q: int, K: str) -> Table:
    return {"given": ["x >= 0"], "show": f"{q}*log(1 + {p}*x/{q}) <= {K}*{p}*x"}


def _vectors(p: int, q: int, K: str) -> Table:
    return {
        "let": {"u": "vector", "v": "vector"},
        "show": f"norm({p}*u + {q}*v)**2 <= {K}*({2 * p**2}*norm(u)**2 + {2 * q**2}*norm(v)**2)",
    }


def _sum(p: int, q: int, K: str) -> Table:
    return {
        "let": {"T": "int", "a": "seq"},
        "given": ["T >= 1", f"forall(0 <= a[t] <= {p}, (t, 1, T))"],
        "show": f"Sum(a[t] + {q}, (t, 1, T)) <= {K}*{p + q}*T",
    }


def _mean(p: int, q: int, K: str) -> Table:
    return {"let": {"X": "random"}, "given": [f"0 <= X <= {p}"], "show": f"E({q}*X**2) <= {K}*{p * q}*E(X)"}


# Each is true if K is 1 or more, and false if it is less.
_TEMPLATES: tuple[Template, ...] = (_young, _step_size, _roots, _logarithm, _vectors, _sum, _mean)


def _draws(count: int, seed: int) -> Iterator[tuple[Template, int, int]]:
    """The templates take turns, so that a large file has the same mix as a small one."""
    random = Random(seed)
    for template in itertools.islice(itertools.cycle(_TEMPLATES), count):
        yield template, random.randint(2, 99), random.randint(2, 99)


def claims(count: int, seed: int) -> list[Table]:
    """Everyday claims from every area. One in four is false."""
    return [
        template(p, q, "3/4") | {"expect": "refuted"} if position % 4 == 3 else template(p, q, "1")
        for position, (template, p, q) in enumerate(_draws(count, seed))
    ]


def constants(count: int, seed: int) -> list[Table]:
    """Claims for `sharpest`. The best value is a fraction that differs from one to the next."""
    return [template(p, q, f"{q}*K/{p}") | {"constant": "K"} for template, p, q in _draws(count, seed)]


def chain(steps: int, seed: int) -> Table:
    """A long display: each step bounds the last line by the next, and the conclusion joins the ends."""
    random, (p, q, r) = Random(seed), (3 * steps, 1, 1)
    lines = []
    for _ in range(steps + 1):
        lines.append(f"{2 * p}*x*y + {q}*c*x**2 + {r}*y**2/c")
        moved = random.randint(1, 3)  # by Young's inequality
        p, q, r = p - moved, q + moved + random.randint(0, 1), r + moved
    links = [f"{before} <= {after}" for before, after in itertools.pairwise(lines)]
    return {"given": ["c > 0"], "steps": links, "show": f"{lines[0]} <= {lines[-1]}"}


def recurrence(steps: int, seed: int) -> Table:
    """A recurrence unrolled by hand: each step needs the one before it."""
    random = Random(seed)
    rise = Fraction(random.randint(1, 9), random.randint(2, 9))
    bounds = [f"a[{t}] <= a[0] + {t * rise}*c" for t in range(1, steps + 2)]
    return {
        "let": {"a": "seq"},
        "given": ["c >= 0", f"forall(a[t] <= a[t - 1] + {rise}*c, (t, 1, oo))"],
        "steps": bounds[:-1],
        "show": bounds[-1],
    }


def paper(lemmas: int, seed: int) -> str:
    """Each lemma has three steps, and a comment that one of them needs."""
    lines = [r"\documentclass{article} \newtheorem{lemma}{Lemma}", r"\begin{document}"]
    for _, p, q in _draws(lemmas, seed):
        left, right = rf"\|u + {p} v\|^2 - c \|v\|^2", rf"2 \|u\|^2 + {2 * p * p + q} \|v\|^2"
        lines += [
            r"\begin{lemma} % proofcheck: assume $c \ge 0$",
            rf"We have \[ {left} \le {right}. \] \end{{lemma}}",
            r"\begin{proof} We have \begin{align*}",
            rf"{left} &= \|u\|^2 + {2 * p} \langle u, v \rangle + ({p * p} - c) \|v\|^2 \\",
            rf"&\le {right}.",
            r"\end{align*} \end{proof}",
        ]
    return "\n".join([*lines, r"\end{document}"])


def noise(size: int, seed: int) -> bytes:
    return Random(seed).randbytes(size)


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(part)}" for key, part in value.items()) + " }"
    return json.dumps(value, indent=1)


def write(file: Path, tables: list[Table]) -> Path:
    with file.open("w", encoding="utf-8") as stream:
        for position, table in enumerate(tables):
            keys = {"name": f"claim_{position}", **table}
            print("[[claim]]", *(f"{key} = {_toml(value)}" for key, value in keys.items()), "", sep="\n", file=stream)
    return file
