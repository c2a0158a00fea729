"""Polynomial constraints for Z3. A result with `trust = solver` relies on this translation."""

from collections.abc import Sequence
from typing import Any

import z3

from .kernel.errors import KernelError
from .kernel.normal import difference, negate
from .kernel.sorts import INT, REAL
from .kernel.terms import Term


def constraints(formulas: Sequence[Term], context: Any, *, integral: bool) -> list[Any]:
    """Atoms become unknowns, and only sums and products of them reach Z3, whose other operations differ from ours.

    Unless `integral`, integers are relaxed to reals.
    """
    unknowns: dict[Term, Any] = {}

    def unknown(atom: Term) -> Any:
        if atom not in unknowns:
            name = f"x{len(unknowns)}"
            is_integer = integral and atom.sort == INT
            unknowns[atom] = z3.ToReal(z3.Int(name, context)) if is_integer else z3.Real(name, context)
        return unknowns[atom]

    def truth(formula: Term) -> Any:
        if formula.op in ("and", "or", "not"):
            return {"and": z3.And, "or": z3.Or, "not": z3.Not}[formula.op](*map(truth, formula.args))
        if formula.op in ("true", "false"):
            return z3.BoolVal(formula.op == "true", context)
        if formula.op not in ("le", "lt", "eq") or formula.args[0].sort not in (INT, REAL):
            raise KernelError("a step that cites the solver must consist of comparisons of numbers")
        terms = (
            z3.Product(z3.RealVal(str(c), context), *(unknown(atom) for atom, count in monomial for _ in range(count)))
            for monomial, c in difference(formula.args[1], formula.args[0]).items()
        )
        gap = z3.Sum(z3.RealVal(0, context), *terms)
        return {"le": gap >= 0, "lt": gap > 0, "eq": gap == 0}[formula.op]

    return list(map(truth, formulas))


def confirm(formula: Term, seconds: float) -> None:
    """Raises `KernelError` unless Z3 finds, in about that time, that the normal formula always holds."""
    for integral in (False, True):  # Z3 has a decision procedure only for the reals
        context = z3.Context()
        solver = z3.Solver(ctx=context) if integral else z3.SolverFor("QF_NRA", ctx=context)
        solver.set(timeout=max(1, int(1000 * seconds / 2)))
        solver.add(constraints([negate(formula)], context, integral=integral))
        if (answer := solver.check()) == z3.unsat:
            return
    why = "finds a counterexample to" if answer == z3.sat else f"could not confirm within {seconds:g} s"
    raise KernelError(f"Z3 {why} a step that cites it")
