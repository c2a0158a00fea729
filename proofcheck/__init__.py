"""Checks the proofs in optimization papers: a kernel-checked proof, an exact counterexample, or "only tested".

The public names load on first use, so that checking a claim file or replaying a certificate never imports sympy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .importing import import_after

__version__ = "0.1.0"

# A statement may be typed before any public name is used.
import_after("sympy", f"{__name__}.language.verbatim")

_PUBLIC = {
    "language.errors": "InputError",
    "report.result": "Result StepResult",
    "report.paper": "PaperResult PaperStep LemmaResult",
    "language.claim": "Claim Setting claims_of",
    "language.claim_file": "read_claim",
    "language.example": "Example has_solution",
    "language.steps": "step chain equals at_most less_than at_least greater_than induction cases choose",
    "language.vocabulary": (
        "real reals integer integers vector vectors function functions sequence sequences integer_sequence "
        "integer_sequences vector_sequence vector_sequences random_variable random_variables random_vector "
        "random_vectors random_sequence random_sequences random_vector_sequence random_vector_sequences filtration "
        "dimension uniform history inner norm coordinate grad convex strongly_convex smooth minimizer E P Eq "
        "indicator piecewise measurable integrable independent almost_surely all_of any_of implies forall exists "
        "function_sequence function_sequences minimum maximum eventually tends_to big_o big_omega iterate define "
        "lipschitz bregman uniform_on random_integer random_integers random_integer_sequence convex_set convex_sets "
        "convex_set_sequence convex_function convex_functions convex_function_sequence operator operators "
        "operator_sequence real_function real_function_sequence matrix matrices matrix_sequence random_matrix "
        "random_matrix_sequence general_norm"
    ),
    "language.structures": (
        "member project subgradient prox monotone strongly_monotone cocoercive dual_norm Vector transpose inverse "
        "trace det identity outer diag symmetric psd pd frobenius lambda_min lambda_max summable supremum infimum "
        "simplex entropy kl normal_cone least_subgradient eigenvalue eigenvector has_integral derivative has_derivative"
    ),
    "api": "check check_all check_paper read_paper extract_claims sharpest audit",
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names.split()}

if TYPE_CHECKING:
    from .api import *  # noqa: F403
    from .language.claim import *  # noqa: F403
    from .language.claim_file import *  # noqa: F403
    from .language.errors import *  # noqa: F403
    from .language.example import *  # noqa: F403
    from .language.steps import *  # noqa: F403
    from .language.structures import *  # noqa: F403
    from .language.vocabulary import *  # noqa: F403
    from .report.paper import *  # noqa: F403
    from .report.result import *  # noqa: F403
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'proofcheck' has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return [*globals(), *_HOMES]
