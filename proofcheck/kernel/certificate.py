"""Certificates: proofs as plain JSON, and the replay that alone establishes `proved` and `vacuous`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from .axioms import theories_of_axiom
from .calculus import CALCULUS
from .encoding import TermWriter, earlier, read_statement, read_terms, write_statement
from .errors import KernelError
from .integration import INTEGRATION
from .normal import normal
from .operations import theories_in, theories_of
from .rules import CITED_AS_AXIOMS, RULES, Theorem
from .statement import Statement, holds
from .terms import FALSE, Term

FORMAT = 1

Json = dict[str, Any]


@dataclass(frozen=True)
class Proved:
    """A statement that replay has established."""

    name: str
    statement: Statement
    trust: str  # "certificate", or "solver" if some step rests on a solver's word
    on_solver: tuple[Term, ...] = ()  # what its own proofs take on that word, which the kernel cannot check
    is_vacuous: bool = False  # its proofs refute its givens, and that is not what it claims
    theories: frozenset[str] = frozenset()  # that its statement, its proofs and the claims that it cites rest on
    theories_by_proof: tuple[frozenset[str], ...] = ()  # of each step and then the conclusion, with all that it uses


def premises(theorem: Theorem) -> list[Theorem]:
    arguments = theorem.arguments[1] if theorem.rule == "deduce" else theorem.arguments
    return [argument for argument in arguments if isinstance(argument, Theorem)]


def inferences(theorem: Theorem) -> list[Theorem]:
    """All that a theorem was derived from, each after its own premises, and the theorem last."""
    done: dict[Theorem, None] = {}
    pending = [theorem]
    while pending:
        missing = [premise for premise in premises(pending[-1]) if premise not in done]
        if missing:
            pending += reversed(missing)
        else:
            done.setdefault(pending.pop())
    return list(done)


def write_proof(theorem: Theorem) -> Json:
    """A row for each inference. In a row, "t3" is term 3, "p3" is row 3, and a name starts with a colon."""
    write_term = TermWriter()
    rows: list[Any] = []
    positions: dict[Theorem, int] = {}

    def write(argument: Any) -> Any:
        if isinstance(argument, Term):
            return f"t{write_term(argument)}"
        if isinstance(argument, Theorem):
            return f"p{positions[argument]}"
        if isinstance(argument, str):
            return f":{argument}"
        return argument if isinstance(argument, int) else [write(part) for part in argument]

    for inference in inferences(theorem):
        positions[inference] = len(rows)
        rows.append([inference.rule, *write(inference.arguments)])
    return {"terms": write_term.rows, "inferences": rows}


@contextmanager
def untrusted_shape() -> Iterator[None]:
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise KernelError(f"the certificate is malformed ({type(error).__name__}: {error})") from error


def _replay_rows(proof: Json) -> list[Theorem]:
    with untrusted_shape():
        named: dict[str, Any] = {f"t{i}": term for i, term in enumerate(read_terms(proof["terms"]))}

        def read(arguments: list[Any]) -> list[Any]:
            return [
                (part[1:] if part[0] == ":" else named[part])
                if isinstance(part, str)
                else (part if isinstance(part, int) else read(part))
                for part in arguments
            ]

        rows, rules = proof["inferences"], RULES | CALCULUS | INTEGRATION
        for position, (rule, *arguments) in enumerate(rows):
            named[f"p{position}"] = rules[rule](*read(arguments))
        if not rows:
            raise KernelError("the proof is empty")
        return [named[f"p{position}"] for position in range(len(rows))]


def replay_proof(proof: Json) -> tuple[Theorem, bool]:
    """The theorem that the rows derive, and whether any of them takes a solver's word."""
    rows = _replay_rows(proof)
    return rows[-1], any(row.rule == "solver" for row in rows)


def _theories(proof: Json, rows: Sequence[Theorem]) -> frozenset[str]:
    """Of a proof that has been replayed. An operation counts too, as the normal form and the balls know its laws."""
    found = {theories_of(row[0] for row in proof["terms"])}
    for row in rows:
        if row.rule == "axiom" and row.arguments[0] not in CITED_AS_AXIOMS:
            found.add(theories_of_axiom(row.arguments[0], row.arguments[1:]))
        elif row.rule in ("axiom", "definition"):
            found.add(theories_of(row.arguments[:1]))
        elif row.rule not in RULES:  # a derivative or an integral has operations of its own
            found.add(theories_in(row.conclusion))
    return frozenset().union(*found)


def write_claim(
    name: str, statement: Statement, proof: Json, steps: Sequence[tuple[Term, Json]] = (), cites: Sequence[int] = ()
) -> Json:
    """One entry of a certificate. Each proof may assume the steps before it and the closures of the entries cited."""
    return {
        "name": name,
        "statement": write_statement(statement),
        "cites": list(cites),
        "steps": [{"statement": write_statement(Statement((), step)), "proof": reason} for step, reason in steps],
        "proof": proof,
    }


def write_certificate(claims: Sequence[Json]) -> Json:
    """Entries cite earlier ones by position; the last is the claim that the certificate is for."""
    return {"format": FORMAT, "claims": list(claims)}


def replay_claim(claim: Json, cited: Sequence[Proved]) -> Proved:
    """Check one entry, given the already checked claims that it cites."""
    with untrusted_shape():
        statement = read_statement(claim["statement"])
        stated = theories_of(row[0] for row in claim["statement"]["terms"])
        known = {normal(lemma.statement.closure): lemma.theories for lemma in cited}  # each with what it rests on
        known |= dict.fromkeys(map(normal, statement.hypotheses), stated)
        goals = [(holds(read_statement(step["statement"]).show), step["proof"]) for step in claim["steps"]]
        on_solver: list[Term] = []
        is_absurd, by_proof = False, []
        for goal, proof in [*goals, (statement.goal, claim["proof"])]:
            theorem = (rows := _replay_rows(proof))[-1]
            if theorem.conclusion is not normal(goal):
                raise KernelError("the proof concludes something other than the statement")
            if not theorem.hypotheses <= known.keys():
                raise KernelError("the proof assumes something that is not given")
            by_proof.append(stated.union(_theories(proof, rows), *map(known.__getitem__, theorem.hypotheses)))
            known.setdefault(theorem.conclusion, by_proof[-1])
            on_solver += [row.conclusion for row in rows if row.rule == "solver"]
            is_absurd |= any(row.conclusion is FALSE and row.hypotheses <= known.keys() for row in rows)
        trust = "solver" if on_solver or any(lemma.trust == "solver" for lemma in cited) else "certificate"
        # A user's conclusion `False` is listed under `finite`, and the one that stands for `vacuous` is not.
        claims_absurdity = statement.show is FALSE and FALSE in statement.finite
        is_vacuous = is_absurd and not claims_absurdity
        theories = stated.union(*by_proof, *(lemma.theories for lemma in cited))
        return Proved(str(claim["name"]), statement, trust, tuple(on_solver), is_vacuous, theories, tuple(by_proof))


def entries(certificate: Json) -> list[Json]:
    if certificate["format"] != FORMAT:
        raise KernelError(f"certificate format {certificate['format']!r} is not known; this release reads {FORMAT}")
    if not certificate["claims"]:
        raise KernelError("the certificate holds no claim")
    return list(certificate["claims"])


def replay(certificate: Json) -> list[Proved]:
    """Every claim that the certificate proves, in order. Raises `KernelError` unless all of it is right.

    What a claim lists under `on_solver` is left to the caller.
    """
    proved: list[Proved] = []
    with untrusted_shape():
        for claim in entries(certificate):
            proved.append(replay_claim(claim, [earlier(proved, position) for position in claim["cites"]]))
    return proved
