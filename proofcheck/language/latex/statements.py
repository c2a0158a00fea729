"""Relations, connectives and quantifiers, read into the syntax tree."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from ..syntax import TRUE, Syntax, form, function, joined, name
from .calculus import is_optimum
from .dots import run
from .extrema import with_extrema
from .letters import QUANTIFIERS, bound_letters, free_letters, letters_of
from .limits import Limit, read_limit
from .ranges import End, Range, bound_by, has_dots, is_infinite, is_numeral, literal, members
from .refusal import Refusal
from .stock import Stock
from .symbols import MATRIX_ORDERS, OTHER_RELATIONS
from .tree import Node, is_name, listed, not_read

_MAX_CLAUSES = 100
_CONNECTIVES = {"and": "and", "wedge": "and", "or": "or", "vee": "or"}
_LINK_ADVICE = {
    "given": r"condition on a filtration, inside \mathbb{E}[...] or \Pr[...]",
    "for": r"write \forall for a range, or \implies for a condition",
    "surely": "`almost surely` can only end a statement, or what is before an arrow",
    ";": r"join statements with \text{ and }",
    "if": r"write \implies",
    "where": "put what follows it in `define` or `given`",
    "as": r"it can only end a limit or an order of growth, as in a_t \to 0 \text{ as } t \to \infty",
}
_SHARED_ENDS = r"0 < a, b < 1 can be read in two ways; write a, b \in (0, 1) or \text{ and }"

_Parts = Sequence[Node]


def _find(parts: _Parts, *links: str) -> list[int]:
    return [index for index, part in enumerate(parts) if part.is_a("LINK", *links)]


def _trimmed(parts: _Parts, place: Node) -> _Parts:
    """Without the commas at its ends."""
    kept = [index for index, part in enumerate(parts) if not part.is_a("LINK", ",")]
    if not kept:
        raise Refusal(place.at, "a statement or a range is missing beside this; end a leading range with a colon")
    return parts[kept[0] : kept[-1] + 1]


def _split(parts: _Parts, cuts: list[int]) -> list[_Parts]:
    return [_trimmed(parts[a + 1 : b], parts[max(a, cuts[0])]) for a, b in pairwise([-1, *cuts, len(parts)])]


def _could_be_one_chain(left: Node, right: Node) -> bool:
    """Whether two comparisons run the same way and meet at something other than a number: 0 < a, b < 1."""
    if left.kind != "chain" or right.kind != "chain" or "number" in (left.parts[-1].kind, right.parts[0].kind):
        return False
    return left.parts[-2].text[0] == right.parts[1].text[0] and right.parts[1].text[0] in "<>"


def _could_share_ends(left: Node, right: Node) -> bool:
    """As in 0 < f(u), f(v) < 1."""
    return _could_be_one_chain(left, right) and len(left.parts) == len(right.parts) == 3 and is_numeral(left.parts[0])


def relation(sign: str, left: Syntax, right: Syntax) -> Syntax:
    if sign not in MATRIX_ORDERS:
        return form(sign, left, right)
    predicate, is_reversed = MATRIX_ORDERS[sign]
    return form("matrix_order", *((right, left) if is_reversed else (left, right)), text=predicate)


class Statements(Stock):
    @abstractmethod
    def _is_field(self, node: Node) -> bool: ...

    def statement(self, node: Node, *, is_event: bool = False) -> Syntax:
        return self._clauses(node.pieces("formula"), is_event)

    def _clauses(self, parts: _Parts, is_event: bool = False) -> Syntax:
        if len(parts) > 2 * _MAX_CLAUSES:
            raise Refusal(parts[0].at, f"there are more than {_MAX_CLAUSES} clauses here; split the statement")
        parts = self._with_extrema(_trimmed(parts, parts[0]))
        if limit := read_limit(parts):
            return self._limit(limit)
        parts = self.with_quantifier_shown(parts)
        if parts[0].is_a("LINK", *QUANTIFIERS):
            return self._leading_quantifier(parts)
        quantifier = next(iter(_find(parts, *QUANTIFIERS)), len(parts))
        trails = quantifier < len(parts) and _trimmed(parts[:quantifier], parts[0])[-1].kind != "LINK"
        # A leading quantifier takes all that follows it, and a trailing one all that precedes it.
        arrows = [index for index in _find(parts, "implies", "iff") if trails or index < quantifier]
        if trails and not (arrows and arrows[-1] > quantifier):
            return self._trailing_quantifier(parts[:quantifier], parts[quantifier:])
        if len(arrows) > 1:
            raise Refusal(parts[arrows[1]].at, "a run of arrows can be read in two ways; add brackets, or use `steps`")
        if arrows:
            return self._arrow(parts[arrows[0]], *_split(parts, arrows))
        if cuts := _find(parts[:quantifier], *_CONNECTIVES):
            return self._connected(parts, cuts, is_event)
        if parts[0].is_a("LINK", "not") and (parts[1:2] and (len(parts) == 2 or quantifier == 1)):
            return form("not", self._clauses(parts[1:]))
        for before, link, after in zip(parts, parts[1:], parts[2:], strict=False):
            is_gap = link.is_a("LINK", ",") and self._source.startswith((r"\quad", r"\qquad", r"\hspace"), link.at)
            if is_gap and (before.kind not in ("chain", "group", "LINK") or (after is parts[-1] and is_name(after))):
                raise Refusal(link.at, "a wide space could be a product or a comma; write one of them")
        items = self._items(parts)
        if len(items) > 2 and items[-2].kind == "DOTS" and items[-1].kind == "chain":
            general, condition = run(items[:-2], items[-2], items[-1].parts[0], self._new_index())
            statement = replace(items[-1], parts=(general, *items[-1].parts[1:]))
            return self._over("forall", [condition], [statement], lambda: self._chain(statement))
        return self._list(items, is_event)

    def _arrow(self, arrow: Node, premise: _Parts, conclusion: _Parts) -> Syntax:
        is_sure = len(premise) > 1 and premise[-1].is_a("LINK", "surely")
        left = function("almost_surely", self._clauses(premise[:-1])) if is_sure else self._clauses(premise)
        right = self._clauses(conclusion)
        if arrow.text != "iff":
            return form("arrow", left, right, at=arrow.at)
        right = function("almost_surely", right) if is_sure else right  # it is a premise too
        return form("and", *(form("arrow", *pair, text="iff", at=arrow.at) for pair in ((left, right), (right, left))))

    def _with_extrema(self, parts: _Parts) -> _Parts:
        """Between numbers, \\wedge and \\vee are a minimum and a maximum."""
        signs = parts[1::2]
        if not signs or len(parts) % 2 == 0 or not all(sign.is_a("LINK", "wedge", "vee") for sign in signs):
            return parts
        operands = [part for part in parts[::2] if part.kind != "chain"]
        if len(operands) < len(signs) or any(part.kind == "LINK" for part in operands):
            return parts
        inside = (part for operand in operands for part in operand.walk())
        if any(part.kind == "chain" for part in inside) and self.expression(operands[0]).is_statement:
            return parts
        return [with_extrema(parts)]

    def _limit(self, limit: Limit) -> Syntax:
        index = limit.index
        if index is None:
            letters = self._indices([limit.value]) & free_letters([limit.value]) - self.bound.keys()
            if len(letters) != 1:
                raise Refusal(limit.value.at, r"say what grows, as in \text{ as } t \to \infty")
            index = Node("NAME", letters.pop(), limit.value.at)
        if self._kind(index, Range(End(literal("1", index.at))), self._indices([limit.value, limit.target])) != "int":
            raise Refusal(index.at, "only an integer can grow in a limit; declare it in `let`, as `int`")
        with self._binding(growing := self.bound_name(index), "int"):
            return limit.form(name(growing), self.expression(limit.value), self.expression(limit.target))

    def with_quantifier_shown(self, parts: _Parts) -> _Parts:
        """Papers leave out the \\forall in `a_t > 0, t = 1, ..., T`, and may put the range in brackets."""
        if _find(parts, *QUANTIFIERS):
            return parts
        for cut in _find(parts[:-1], ",", "for"):
            before, rest = parts[:cut], parts[cut + 1 :]
            if not any(part.kind == "chain" for part in before) or before[-1].kind not in ("chain", "group"):
                continue
            if len(rest) == 1 and rest[0].is_a("group", "(") and rest[0].is_bare:
                rest = rest[0].parts[0].pieces("formula")
            if rest[0].is_a("LINK", "forall") and not _find(rest, ":"):
                return [*before, *rest]
            sides = rest[0].pieces("chain")[::2]
            ranged = {side.text for side in sides[:2] if side.kind == "NAME" and side.is_bare} & self._indices(before)
            is_counted = has_dots(list(takewhile(lambda part: part.kind != "chain", rest[1:])))
            # An undeclared index cannot be free. After a mere comma, a declared one may be.
            is_index = (
                ranged if parts[cut].text == "for" else {letter for letter in ranged if not self._declared(letter)}
            )
            if len(sides) > 1 and (is_counted or is_index):
                return [*before, replace(parts[cut], text="forall"), *rest]
        return parts

    def _items(self, parts: _Parts) -> list[Node]:
        for part in parts:
            if part.kind == "LINK" and part.text != ",":
                fix = _LINK_ADVICE.get(part.text, "put brackets around each statement")
                raise Refusal(part.at, f"this is out of place; {fix}")
        return [part for part in parts if part.kind != "LINK"]

    def _connected(self, parts: _Parts, cuts: list[int], is_event: bool) -> Syntax:
        connective, clauses = _CONNECTIVES[parts[cuts[0]].text], _split(parts, cuts)
        for cut, (left, right) in zip(cuts, pairwise(clauses), strict=True):
            if _CONNECTIVES[parts[cut].text] != connective or (connective == "or" and _find([*left, *right], ",")):
                raise Refusal(parts[cut].at, "`or` is mixed with `and` or a comma; add brackets")
            if parts[cut].text in ("wedge", "vee") and _could_be_one_chain(left[-1], right[0]):
                raise Refusal(parts[cut].at, r"this could join statements or numbers; write \land, \lor, \min or \max")
        return form(connective, *(self._clauses(clause, is_event) for clause in clauses))

    def _list(self, items: list[Node], is_event: bool) -> Syntax:
        """Statements separated by commas, in which `G, D > 0` speaks of both."""
        if len(items) == 1:
            return self._chain(items[0]) if items[0].kind == "chain" else self.expression(items[0])
        first = items[0].pieces("chain")
        if len(first) == 3 and first[0].kind == "number" and all(map(is_name, [first[2], *items[1:]])):
            items = [items[0], *(replace(items[0], parts=(*items[0].parts[:2], item)) for item in items[1:])]
            return form("and", *map(self._chain, items))  # 0 < a, b
        found: list[Syntax] = []
        subjects: list[Node] = []
        earlier: list[Node] = []
        for item in items:
            if item.kind == "chain":
                if earlier and _could_share_ends(earlier[-1], item):
                    raise Refusal(item.at, _SHARED_ENDS)
                if earlier and not is_event:
                    self._check_comma(earlier, item, subjects)
                found += [self._chain(replace(item, parts=(x, *item.parts[1:]))) for x in (*subjects, item.parts[0])]
                earlier, subjects = [*earlier, *subjects, item], []
            elif item.kind == "group" and not subjects and (inside := self.expression(item)).is_statement:
                if earlier and not is_event:
                    self._check_comma(earlier, item.parts[0], subjects)
                found, earlier = [*found, inside], [*earlier, item]
            else:
                subjects.append(item)
        for stray in subjects or [item for item in items if item.kind == "number"]:
            raise Refusal(stray.at, r"a comma or a wide space is out of place; join statements with \text{ and }")
        return joined("and", found)

    def _check_comma(self, earlier: list[Node], chain: Node, subjects: list[Node]) -> None:
        last = earlier[-1]
        if (subjects and last.kind == "chain" and is_name(last.parts[-1])) or (
            _could_be_one_chain(last, chain) and is_name(last.parts[-1]) and is_name(chain.parts[0])
        ):
            raise Refusal(chain.at, _SHARED_ENDS)
        before = {_symbol(part) for node in earlier for part in node.walk() if part.kind in ("NAME", "WORD")}
        sides = [*subjects, *chain.pieces("chain")[::2]]
        restricted = sides[:-1] if len(sides) > 1 and is_name(sides[-2]) else sides
        restricted = [side.parts[0] if side.is_a("group", "abs", "norm") else side for side in restricted]
        if any(is_name(side) and _symbol(side) in before for side in restricted):
            raise Refusal(chain.at, r"this could be a condition or a second statement; write \forall or \text{ and }")

    def _chain(self, chain: Node) -> Syntax:
        signs = [sign.text for sign in chain.parts[1::2]]
        if signs == [r"\sim"] and (drawn := self._drawn(self.expression(chain.parts[0]), chain.parts[2])):
            return drawn
        if signs == [r"\notin"] and self._is_set(chain.parts[2]):
            return form("not", self._in_set(self.expression(chain.parts[0]), chain.parts[2]))
        for sign in (sign for sign in chain.parts[1::2] if sign.text in OTHER_RELATIONS):
            raise not_read(sign.text, sign.at)
        if "to" in signs:
            raise Refusal(chain.at, r"an arrow is read only as a whole limit, a_t \to 0; otherwise write \implies")
        if signs in (["independent"], ["in"]) and self._is_field(chain.parts[2]):
            word = "measurable" if signs == ["in"] else "independent"
            return function(word, *map(self.expression, chain.parts[::2]))
        if signs == ["independent"]:
            return form("perpendicular", *map(self.expression, chain.parts[::2]), at=chain.at)
        if signs.count("!=") > 1 or "in" in signs[:-1] or "independent" in signs:
            raise Refusal(chain.at, r"split this chain with \text{ and }, and end a leading range with a colon")
        *_, sign, last = chain.parts
        is_member = sign.text == "in" or (sign.text == "==" and is_optimum(last))
        is_apart = is_member or (sign.text in ("<", "==") and is_infinite(last, "+"))
        sides = [self.expression(side) for side in chain.parts[: -2 if is_apart else None : 2]]
        tests = [relation(sign, *pair) for sign, pair in zip(signs, pairwise(sides), strict=False)]
        if is_apart:
            tests.append(self._member(sides[-1], last) if is_member else self._compared_with_infinity(sides[-1], sign))
        return joined("and", tests)

    def _member(self, value: Syntax, node: Node) -> Syntax:
        if is_optimum(node):
            return form("least", value, self._optimum(node), at=node.at)
        if subgradient := self._subgradient(value, node):
            return subgradient
        items = listed(node.parts[0]) if node.is_a("group", "{") and node.is_bare else []
        if items and not has_dots(items) and (len(items) > 1 or items[0].kind not in ("formula", "chain")):
            return joined("or", [form("==", value, self.expression(item)) for item in items])
        if (span := members(node)).among:
            return self._in_set(value, node)
        bounds = joined("and", self.within(value, span) or [TRUE])
        return form("member", value, bounds, text=span.kind or "real", at=node.at)

    def _leading_quantifier(self, parts: _Parts) -> Syntax:
        head, rest = parts[0], parts[1:]
        stop = next((i for i, part in enumerate(rest) if part.kind == "LINK" and part.text != ","), len(rest))
        if stop == len(rest) or not rest[stop].is_a("LINK", ":", "not", *QUANTIFIERS):
            stop = max(_find(rest[:stop], ","), default=len(rest))
        conditions = self._items(_trimmed(rest[:stop], head))
        body = _trimmed(rest[stop + bool(_find(rest[stop : stop + 1], ":")) :], head)
        reach = next(iter(_find(body, *QUANTIFIERS)), len(body))
        cuts = _find(body[:reach], "implies", "iff") or _find(body[:reach], "and", "wedge", ",")
        if cuts and not bound_letters(conditions) & free_letters(body[cuts[-1] + 1 :]):
            raise Refusal(head.at, "this could cover the first statement alone or all that follow; add brackets")
        return self._over(head.text, conditions, body, lambda: self._clauses(body))

    def _trailing_quantifier(self, body: _Parts, parts: _Parts) -> Syntax:
        for part in parts:
            if part.is_a("LINK", "exists"):
                raise Refusal(part.at, r"put \exists before its statement, and a colon between them")
        starts = _find(parts, "forall")
        ranges = (_trimmed(parts[start + 1 : stop], parts[start]) for start, stop in pairwise([*starts, len(parts)]))
        lists = [self._items([part for part in each if not part.is_a("LINK", "and")]) for each in ranges]
        self._check_order([binder for items in lists for binder in bound_by(items)])
        bound = set().union(*map(bound_letters, lists))
        for arrow in _find(body, "iff"):
            if not bound & free_letters(body[:arrow]):
                raise Refusal(parts[0].at, "this could cover the last statement alone or both; add brackets")
        # In `T >= 1 and a_t > 0 for all t in [T]`, the first clause holds even if the range is empty.
        cuts = [] if _find(body, "implies", "iff", "or", "vee", "not") else _find(body[:-1], "and", "wedge", ",")
        cuts = [cut for cut in cuts if body[cut - 1].kind in ("chain", "group") and not bound & letters_of(*body[:cut])]
        outside, inside = (body[: cuts[-1]], _trimmed(body[cuts[-1] + 1 :], parts[0])) if cuts else ((), body)

        def over(remaining: list[list[Node]]) -> Syntax:
            if not remaining:
                return self._clauses(inside)
            return self._over("forall", remaining[0], body, lambda: over(remaining[1:]))

        return form("and", self._clauses(outside), over(lists)) if outside else over(lists)


def _symbol(node: Node) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """A name as it is typeset, wherever it stands."""
    return node.text, node.marks, tuple(part.text for part in node.sub.walk()) if node.sub else ()
