"""Prove the library's rows and store their certificates: `python -m proofcheck.build_library [--all] [NAME ...]`.

A row is proved by the search, from the axioms and the rows before it. Without `--all` or names, only the rows that
are new or whose statement has changed are proved, and those that rest on one that has.
"""

import argparse
import ast
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .certificates import compact
from .kernel.certificate import Json, replay_proof, write_proof
from .kernel.errors import KernelError
from .kernel.normal import normal
from .kernel.rules import Theorem, assume, axiom, definition
from .kernel.sorts import BOOL, FIELD, INT, OUTCOME, REAL, Sort, is_random
from .kernel.statement import Statement, surely
from .kernel.terms import OMEGA, TRUE, Term, abstract, all_of, bind, equal, implies, variable
from .language.errors import InputError
from .language.notation import Reader
from .language.syntax import Syntax
from .library.source import Source, sources
from .prove import Hints, Prover
from .prove.engine.context import Context
from .prove.engine.derive import at, conclude, congruence, for_all, under
from .prove.engine.rows import CERTIFICATES, LIBRARY, NotInLibrary, Row, closure, read_row
from .prove.engine.search import Toolbox
from .prove.engine.shapes import parts
from .prove.logic.connectives import settled, unpacked
from .prove.logic.induction import by_induction
from .prove.logic.outcomes import W, integrated
from .prove.matching.citing import at_outcome
from .prove.strategy.toolbox import TOOLS

WORK = 4.0  # nominal seconds for each step
KINDS: dict[str, Sort] = {"field": FIELD, "statement": BOOL, "event": (OUTCOME, BOOL)}
KINDS |= {f"{kind}_seq": (INT, KINDS[kind]) for kind in ("statement", "event")}


class Unproved(Exception):
    pass


def _while_rows_last(source: Callable[..., Iterable[Theorem]]) -> Callable[..., Iterable[Theorem]]:
    def facts(*arguments: Any) -> Iterator[Theorem]:
        with suppress(NotInLibrary):
            yield from source(*arguments)

    return facts


def _tools() -> Toolbox:
    """Those of the search, which do without the rows that come later, and never take a solver's word."""
    return replace(
        TOOLS,
        techniques=[technique for technique in TOOLS.techniques if technique.is_certified],
        atom_facts={op: [*map(_while_rows_last, each)] for op, each in TOOLS.atom_facts.items()},
        joint_facts=[*map(_while_rows_last, TOOLS.joint_facts)],
    )


class _Reader(Reader):
    """The notation of claim files, with the kinds in `KINDS`, and `integrable(X, F)` for a conditional mean."""

    def __init__(self, let: Mapping[str, str]) -> None:
        super().__init__({name: kind for name, kind in let.items() if kind not in KINDS})
        self.declared |= {name: KINDS[kind] for name, kind in let.items() if kind in KINDS}

    def elaborate(self, node: Syntax) -> Term:
        if (node.op, node.text, len(node.args)) == ("function", "integrable", 2):
            return bind("conditionally_integrable", OMEGA, *map(self.elaborate, node.args))
        return super().elaborate(node)


class _StepProver(Prover):
    """Proves a formula from theorems. Operations are total here, so it need not show that anything is defined."""

    def __init__(self, show: Term, hints: Hints, known: Sequence[Theorem], at_index: Sequence[Theorem]) -> None:
        super().__init__(Statement((), show), hints, _tools())
        self._known, self._at_index = known, at_index

    def _assumptions(self) -> Context:
        return Context(self._search).extend(*self._known)

    def _attempt(self, context: Context) -> Theorem | None:
        goal, name = normal(surely(self._statement.show)), self._hints.induction
        with suppress(KernelError):
            return conclude(goal, *self._known)
        if name is not None:
            return by_induction(settled(context), goal, name, self._effort, self._at_index)

        def prove(named: Context) -> Theorem | None:
            facts = (at(fact, witness) for fact in self._at_index for witness in named.witnesses.values())
            return self._conclude(settled(named.extend(*facts)), goal)

        return unpacked(settled(context), prove)


class Draft:
    """A row, read but not yet proved."""

    def __init__(self, source: Source) -> None:
        self.source, self.reader = source, _Reader(source.let)
        for left, right in source.keys.get("define", {}).items():
            self.reader.define(left, right)
        self.variables = tuple(variable(name, self.reader.declared.get(name, REAL)) for name in source.variables)
        self.given = [normal(surely(self.reader.term(text))) for text in source.keys.get("given", ())]
        self.premises = tuple(dict.fromkeys(x for given in self.given for x in parts("and", given) if x is not TRUE))
        self.conclusion = normal(surely(self.reader.term(source.keys["show"])))
        self.triggers = tuple(normal(at_outcome(self.reader.term(text))) for text in source.keys.get("when", ()))
        if strays := self._others(all_of(*self.given, self.conclusion)):
            raise InputError(f"the heading does not list {', '.join(map(str, strays))}")

    def _others(self, formula: Term) -> list[Term]:
        """The variables that are not the row's own, in the order of their names."""
        return sorted(formula.free - {OMEGA, W, *self.variables}, key=str)

    def row(self) -> Row:
        """With its statement taken on trust, which leaves it as a hypothesis of the certificates that use it."""
        formula = closure(self.variables, self.premises, self.conclusion)
        trusted = Theorem(frozenset(), formula, "assume", (formula,))
        return Row(self.variables, self.premises, self.conclusion, self.triggers, trusted)

    def _value(self, node: ast.expr, as_random_variable: bool = False) -> Term:
        """`lambda t: ...` is a sequence or a function. A term is taken as a random variable, or at the outcome."""
        names = [arg.arg for arg in node.args.args] if isinstance(node, ast.Lambda) else []
        text = ast.unparse(node.body if isinstance(node, ast.Lambda) else node)
        bound, value = self.reader.scoped(text, {name: self.reader.declared.get(name, REAL) for name in names})
        for name in reversed([*bound, OMEGA] if as_random_variable else bound):
            value = abstract(name, value)
        return at_outcome(value)

    def _instance(self, text: str) -> Theorem:
        """What an entry of `using` says, almost surely."""
        name, _, rest = text.partition("(")
        call = ast.parse(f"at({rest}", mode="eval").body
        if not isinstance(call, ast.Call):
            raise InputError(f"`using` lists rows at values, as in exp_tangent(x, 0), and not {text}")
        values = [self._value(arg) for arg in call.args]
        if name == "given":
            return at(assume(self.given[int(values[0].value) - 1]), *values[1:])
        if name == "equals":
            old, new, context = values
            return integrated(under(congruence(context, old, new, assume(equal(old, new))), equal(old, new)))
        if name.startswith("definition."):
            return integrated(definition(name.removeprefix("definition."), *values))
        if name.startswith("axiom."):
            with suppress(KernelError):
                return integrated(axiom(name.removeprefix("axiom."), *values))
            values = [self._value(arg, W in value.free) for arg, value in zip(call.args, values, strict=True)]
            return axiom(name.removeprefix("axiom."), *values)
        row = LIBRARY.row(name)
        pairs = zip(call.args, row.variables, strict=True)
        return integrated(row.at([self._value(arg, is_random(own.sort)) for arg, own in pairs]))

    def _step(self, keys: Json, known: Sequence[Theorem]) -> Theorem:
        """A variable that is not the row's own is general. It is also an induction's index, or a witness."""
        show = self.reader.term(keys["show"])
        hints = Hints(
            induction=variable(keys["induction"], INT) if "induction" in keys else None,
            cases=tuple(map(self.reader.term, keys.get("cases", ()))),
            witnesses=tuple(map(self.reader.term, keys.get("choose", ()))),
        )
        facts, general = [*known], []
        for fact in map(self._instance, keys.get("using", ())):
            names = [name for name in self._others(fact.conclusion) if name not in show.free]
            facts.append(for_all(fact, *names))
            if len(names) == 1:
                general.append(facts[-1])
        prover = _StepProver(show, hints, facts, general)
        if not (proof := prover.search(WORK)):
            raise Unproved(f"{keys['show']}\n    is not proved; what remains is {prover.remaining}")
        return for_all(proof, *self._others(show))

    def proof(self) -> Theorem:
        known = [*map(assume, self.given)]
        for step in (*self.source.keys.get("steps", ()), self.source.keys):
            known.append(self._step({"show": step} if isinstance(step, str) else step, known))
        implication = conclude(implies(all_of(*self.premises), self.conclusion), under(known[-1], *self.given))
        return for_all(implication, *self.variables)


def _certificate(proof: Theorem) -> Json:
    rows = write_proof(proof)
    assumed = replay_proof(rows)[0].hypotheses
    names = {LIBRARY.row(name).theorem.conclusion: name for name in reversed(LIBRARY.index)}
    if not assumed <= names.keys():
        raise Unproved("its proof assumes more than its premises")
    return {"uses": sorted(names[formula] for formula in assumed), "proof": rows}


def build(is_wanted: Callable[[str], bool]) -> list[str]:
    """Prove the rows that are wanted or out of date. The answer has a message for each that fails."""
    stored, unchanged, failures = dict(LIBRARY.index), set[str](), []
    LIBRARY.restart()
    for source in sources():
        name, path = source.name, CERTIFICATES / f"{source.name}.json"
        try:
            row = (draft := Draft(source)).row()
            before = stored.get(name)
            if before and closure(*read_row(before)[:3]) is row.theorem.conclusion:
                unchanged.add(name)
            is_current = name in unchanged and path.exists() and unchanged >= {*json.loads(path.read_bytes())["uses"]}
            try:
                if not is_current:  # a current certificate stays, should the search no longer find a proof
                    path.unlink(missing_ok=True)
                if is_wanted(name) or not is_current:
                    path.write_text(compact(_certificate(draft.proof())) + "\n", encoding="utf-8")
            finally:
                LIBRARY.add(name, row)  # so that one failure does not hide the others
        except (InputError, KernelError, SyntaxError, Unproved, ValueError) as error:
            failures.append(f"{source.file.name}: {name}: {error}")
    for path in CERTIFICATES.glob("*.json"):
        if path.stem not in LIBRARY.index:
            path.unlink()
    certified = (name for name in LIBRARY.index if (CERTIFICATES / f"{name}.json").exists())
    lines = (f"{json.dumps(name)}:{compact(LIBRARY.index[name])}" for name in certified)
    (CERTIFICATES / "index.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m proofcheck.build_library", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a row to prove again")
    parser.add_argument("--all", action="store_true", help="prove every row again")
    options = parser.parse_args()
    if unknown := set(options.names) - {source.name for source in sources()}:
        parser.error(f"there is no row named {', '.join(sorted(unknown))}")
    failures = build(lambda name: options.all or name in options.names)
    print("\n".join(failures) or f"{len(LIBRARY.index)} rows are certified")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
