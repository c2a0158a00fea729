"""Operations that are defined by earlier ones, and so add nothing to what can be proved about those.

Only a theory makes a definition. A certificate can cite one by name, and has no way to state one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .errors import KernelError
from .sorts import BOOL, INT, MATRIX, REAL, SIGNATURES, VECTOR, Sort
from .terms import Term, abstract, equal, fresh, make, rebuild, subterms


@dataclass(frozen=True)
class Definition:
    parameters: tuple[Term, ...]
    body: Term
    meaning: Term  # the body as a lambda of the parameters, which can also be applied under a binder


DEFINITIONS: dict[str, Definition] = {}
ABBREVIATIONS: dict[str, Term] = {}  # the meanings of those that the normal form writes out


def conservative(name: str, sorts: Sequence[Sort], meaning: Callable[..., Term]) -> Definition:
    """The name is new, so the body cannot mention it, and the body depends on nothing but the parameters."""
    if name in SIGNATURES:
        raise KernelError(f"{name} has a meaning already")
    parameters = tuple(fresh("x", sort) for sort in sorts)
    closed = body = meaning(*parameters)
    for parameter in reversed(parameters):
        closed = abstract(parameter, closed)
    if closed.free or closed.loose:
        raise KernelError(f"the meaning of {name} mentions a variable that is not a parameter")
    if body.sort not in (BOOL, INT, REAL, VECTOR, MATRIX):
        raise KernelError(f"the meaning of {name} is not a statement, a number, a vector or a matrix")
    return Definition(parameters, body, closed)


def defining_formula(name: str, terms: Sequence[Term]) -> Term:
    """That the operation, at these terms, is what it means."""
    if name not in DEFINITIONS:
        raise KernelError(f"there is no definition of {name}")
    short = make(name, *terms)  # which checks their number and their sorts
    long = DEFINITIONS[name].meaning(*terms)
    return make("implies", short, long) & make("implies", long, short) if short.sort == BOOL else equal(short, long)


def written_out(term: Term, is_wanted: Callable[[str], bool]) -> Term:
    """The term with the meaning of each wanted definition in its place. It may be defined where the term is not."""
    read: dict[Term, Term] = {}
    for part in subterms(term):
        args = tuple(read[arg] for arg in part.args)
        is_opened = part.op in DEFINITIONS and is_wanted(part.op)
        read[part] = written_out(DEFINITIONS[part.op].meaning, is_wanted)(*args) if is_opened else rebuild(part, args)
    return read[term]
