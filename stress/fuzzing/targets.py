"""Each target feeds bytes to a reader. It returns whether an oracle had anything to check, and raises on a fault."""

import json
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from proofcheck.kernel.certificate import replay
from proofcheck.kernel.errors import KernelError, LimitError
from proofcheck.kernel.normal import normal
from proofcheck.kernel.printing import statement_lines, text
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term
from proofcheck.language.claim_file import read_claim_file
from proofcheck.language.errors import InputError, located
from proofcheck.language.notation import Reader
from proofcheck.language.problem import Problem
from proofcheck.refute.witness import read_witness
from proofcheck.report.html.typesetting import Typesetter
from proofcheck.report.reading import assumptions, remarks

from .. import ROOT
from ..containment import time_limit
from .choices import Choices
from .formulas import EVERY, LET, RATIONAL, TYPESET, Writer
from .oracles import Unfaithful, agrees_with_python, drops_nothing, reads_back, same_claim
from .papers import paper
from .tables import claim_file_text
from .terms import forged_formula
from .uploads import archive, comment, generated_archive, generated_comment


def _statement(source: str) -> Term | None:
    with suppress(InputError), time_limit():
        return Reader(LET).statement(source)
    return None


def _claims(claim_file: bytes, document: bytes | None = None) -> list[Problem]:
    """The claim file lies beside the examples' appendix.tex, or beside another document of that name."""
    with TemporaryDirectory() as folder:
        tex = Path(shutil.copy(ROOT / "examples" / "appendix.tex", folder))
        if document is not None:
            tex.write_bytes(document)
        (file := tex.with_suffix(".toml")).write_bytes(claim_file)
        try:
            with time_limit():
                problems = read_claim_file(file)
                for problem in problems:
                    with located(problem.location):
                        read_witness(problem.statement, problem.witness or {})
        except InputError as error:
            if error.location is None or error.location.line is None:
                raise Unfaithful(f"an error names no line: {error}") from error
            return []
    return problems


def _claim_about(reference: str) -> bytes:
    let = ", ".join(f'{name} = "{kind}"' for name, kind in LET.items())
    return f"tex = 'appendix.tex'\n[[claim]]\nname = 'it'\nlet = {{ {let} }}\nshow = {json.dumps(reference)}".encode()


def _check_reportable(problems: list[Problem]) -> bool:
    """Whether there were any to check."""
    for problem in problems:
        assert problem.lines
        assumptions(problem.statement)
        remarks(problem.statement)
        for step in (*problem.steps, problem.conclusion):
            reads_back(Statement(problem.statement.given, step.show))
    return bool(problems)


def plain_text(data: bytes) -> bool:
    source = data.decode(errors="ignore")
    if (term := _statement(source)) is not None:
        reads_back(Statement((), term))
        drops_nothing(source, term, _statement)
        if "<code>" in Typesetter([printed := text(term)])(printed):
            raise Unfaithful(f"{printed} has no typeset form")
        if "$" not in source:
            agrees_with_python(source, term)
    return term is not None


def latex(data: bytes) -> bool:
    return plain_text(b"$" + data + b"$")


def document(data: bytes) -> bool:
    labels = re.findall(r"\\label\{([\w:]*)\}", data.decode(errors="ignore"))
    references = [*(rf"\eqref{{{label}}}" for label in labels[-2:]), "appendix.tex:1-1000"]
    return _check_reportable([problem for place in references for problem in _claims(_claim_about(place), data)])


def claim_file(data: bytes) -> bool:
    return _check_reportable(_claims(data))


def certificate(data: bytes) -> bool:
    try:
        content: Any = json.loads(data)
    except (ValueError, RecursionError):
        return False
    try:
        with time_limit():
            statement = replay(content)[-1].statement
            statement_lines(statement)
    except KernelError:
        return False
    reads_back(statement, was_text=False)
    return True


def generated_text(data: bytes) -> bool:
    """What is printed of a statement, and of its normal form, reads back."""
    if (term := _statement(Writer(Choices(data), EVERY)().plain)) is not None:
        reads_back(Statement((), term))
        with suppress(LimitError):
            reads_back(Statement((), normal(term)), was_text=False)
    return term is not None


def generated_arithmetic(data: bytes) -> bool:
    """Python agrees on the value of a text with every bracket, and of the printed one with few."""
    choose = Choices(data)
    source = Writer(choose, RATIONAL)(choose.among("rrb")).plain
    term = Reader(LET).term(source)
    return agrees_with_python(source, term) and agrees_with_python(text(term), term)


def generated_latex(data: bytes) -> bool:
    formula = Writer(Choices(data), TYPESET)()
    meant, found = _statement(formula.plain), _statement(f"${formula.latex}$")
    if meant is None or found is None:
        return False
    same_claim(meant, found, formula.latex)
    return True


def generated_document(data: bytes) -> bool:
    source, plain = paper(Choices(data))
    meant, problems = _statement(plain), _claims(_claim_about(r"\eqref{it}"), source.encode())
    if meant is None or not problems or problems[0].steps:  # of a chain, the conclusion relates its ends
        return False
    same_claim(meant, problems[0].statement.show, source)
    return True


def generated_claim_file(data: bytes) -> bool:
    return claim_file(claim_file_text(Choices(data)).encode())


def forged_statement(data: bytes) -> bool:
    """What replay would print cannot be read as another statement."""
    with suppress(LimitError):
        reads_back(Statement((), forged_formula(Choices(data))), was_text=False)
        return True
    return False


TARGETS: dict[str, Callable[[bytes], bool]] = {
    target.__name__: target
    for target in (
        *(plain_text, latex, document, claim_file, certificate),
        *(generated_text, generated_arithmetic, generated_latex, generated_document),
        *(generated_claim_file, forged_statement),
        *(archive, generated_archive, comment, generated_comment),
    )
}
