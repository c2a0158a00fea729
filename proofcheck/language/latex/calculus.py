"""What binds a name without a finite range: integrals, series, suprema and the point at which a function is least."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..syntax import TRUE, Syntax, form, joined, name, number
from .binding import Binding, is_bounded
from .expressions import Factors
from .letters import free_letters, subjects
from .ranges import Range, binders, bound_by, is_infinite
from .refusal import Refusal
from .tree import Node, is_name, listed
from .tree import joined as joined_nodes

_INTEGRAL = r"write \int_a^b e \, ds, with brackets around a sum"


def _differential(factors: Sequence[Node]) -> Node | None:
    """The s of a final ds."""
    is_one = len(factors) > 1 and factors[-2].is_a("NAME", "d") and factors[-2].is_bare and not factors[-2].font
    return factors[-1] if is_one and factors[-1].kind == "NAME" and factors[-1].is_bare else None


def _with_differentials_last(factors: Sequence[Node]) -> list[Node]:
    r"""\frac{ds}{s} is \frac{1}{s} ds."""
    found: list[Node] = []
    for factor in factors:
        top = factor.parts[0].pieces("term") if factor.is_a("FRAC", "frac") else ()
        if _differential(top) and not factor.parts[1].pieces("term")[0].is_a("NAME", "d"):
            above = joined_nodes("term", top[:-2] or (Node("number", "1", factor.at),))
            found += replace(factor, parts=(above, factor.parts[1])), *top[-2:]
        else:
            found.append(factor)
    return found


def is_optimum(node: Node) -> bool:
    """Whether it starts with an argmin or an argmax."""
    return node.pieces("sum")[0].pieces("term")[0].is_a("OPERATOR", "argmin", "argmax")


class Calculus(Binding):
    def _integral(self, operator: Node, factors: Factors) -> Syntax:
        if operator.sub is None or operator.sup is None or is_infinite(operator.sub, "-"):
            raise Refusal(operator.at, f"an integral starts at a number; {_INTEGRAL}")
        rest = _with_differentials_last(factors)
        ends = [end for end in range(2, len(rest) + 1) if _differential(rest[:end])]
        starts = [index for index, part in enumerate(rest) if part.is_a("OPERATOR", "int")]
        closing = [end for count, end in enumerate(ends) if sum(start < end for start in starts) == count]
        if len(ends) != len(starts) + 1 or not closing:
            raise Refusal(operator.at, f"it is unclear where this integral ends; {_INTEGRAL}")
        body, letter, after = rest[: closing[0] - 2], rest[closing[0] - 1], rest[closing[0] :]
        if letter.text in free_letters(after) and not any(part.is_a("OPERATOR", "int") for part in after):
            raise Refusal(letter.at, f"`{letter.text}` recurs after its differential; {_INTEGRAL}")
        factors.clear()
        factors.extend(after)
        low, high = (name("oo") if is_infinite(x, "+") else self.expression(x) for x in (operator.sub, operator.sup))
        with self._binding(bound := self.bound_name(letter), "real"):
            inside = self.expression(joined_nodes("term", tuple(body))) if body else number(1)
        return form("binder", name(bound), name("real"), form("all", inside), low, high, text="Integral")

    def _big_operator(
        self, operator: Node, factors: tuple[Node, ...], body: Callable[[], Syntax], *, is_linear: bool
    ) -> Syntax:
        if operator.text not in ("sup", "inf") or operator.sub is None or self._is_finite(operator, factors):
            return super()._big_operator(operator, factors, body, is_linear=is_linear)
        letter, kind = self._domain(operator, factors)
        self._check_reach(operator, factors, {letter.text})
        with self._binding(bound := self.bound_name(letter), kind):
            inside = form("all", body(), self._condition(operator))
        return form("binder", name(bound), name(kind), inside, text=operator.text.capitalize())

    def _is_finite(self, operator: Node, factors: Sequence[Node]) -> bool:
        try:
            found = bound_by(listed(operator.sub or operator), operator.sup)
        except Refusal:
            return operator.sup is not None
        return all(self._is_counted(letter, span, self._indices(factors)) for letter, span in found)

    def _letter(self, operator: Node) -> Node:
        """The one that a supremum or an argmin binds."""
        side = listed(operator.sub or operator, ":")[0].pieces("chain")[0]
        letters = [side.parts[0]] if side.is_a("group", "abs", "norm") else subjects(operator.sub or operator)
        if len(letters) != 1 or not is_name(letters[0]) or operator.sup is not None:
            raise Refusal(operator.at, rf"put one name below this, as in \{operator.text}_{{v \in K}}")
        return letters[0]

    def _domain(self, operator: Node, body: Sequence[Node], usual: str | None = None) -> tuple[Node, str]:
        """That letter, and its kind."""
        letter, first = self._letter(operator), listed(operator.sub or operator, ":")[0]
        try:
            [[(_, span)]] = binders([first])
        except (Refusal, ValueError):
            span = Range(kind="vector" if first.pieces("chain")[0].is_a("group", "norm") else None)
        is_open = usual and is_name(first) and not self._declared(self.bound_name(first))
        kind = usual if usual and is_open else self._kind(letter, span, self._indices(body))
        if kind == "int" and span.low is None and is_bounded(span) and not span.is_interval:
            raise Refusal(letter.at, r"this range could start at 1 or have no start; write 1 \le t \le T")
        return letter, kind

    def _condition(self, operator: Node) -> Syntax:
        conditions = [item for item in listed(operator.sub or operator, ":") if not is_name(item)]
        return joined("and", [*map(self.statement, conditions)] or [TRUE])

    def _optimum(self, node: Node) -> Syntax:
        """An argmin covers all that follows it."""
        first, *later = node.pieces("sum")
        operator, *factors = first.pieces("term")
        if operator.sub is None or not factors or (later and factors[0].is_a("group", "{") and len(factors) == 1):
            raise Refusal(operator.at, r"write \arg\min_{v \in K} \{ ... \} as the whole right side")
        body = joined_nodes("sum", (joined_nodes("term", tuple(factors)), *later))
        letter, kind = self._domain(operator, [body], "vector")
        with self._binding(bound := self.bound_name(letter), kind):
            value = self.expression(body)
            value = form("neg", value) if operator.text == "argmax" else value
            return form("argmin", name(bound), value, self._condition(operator), text=kind)

    def _compared_with_infinity(self, value: Syntax, sign: Node) -> Syntax:
        if sign.text == "<":
            return form("finite", value, at=sign.at)
        if sign.text != "==" or (value.op, value.text, len(value.args)) != ("range", "sum", 3):
            raise Refusal(sign.at, r"only a series can equal \infty; every other quantity is finite")
        # Terms of both signs can fail to be summable without adding up to infinity.
        end, bound = name(self._new_index()), name(f"{self._new_index()}#bound")
        partial = replace(value, args=(*value.args, end))
        exceeds = form("asymptotic", end, form(">=", partial, bound), text="eventually")
        return form(
            "and", form("not", form("finite", value)), form("quantifier", bound, exceeds, name("real"), text="forall")
        )
