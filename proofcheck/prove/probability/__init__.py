"""Almost-sure statements, measurability, integrability and expectations."""

from ..search import Technique, Toolbox
from .best_terms import by_means_of_terms
from .comparisons import from_givens
from .conditioning import evidently_sure, outcome_by_outcome
from .integrability import has_finite_mean
from .integration import integrate_first, integrate_later, linearity_facts, sign_facts
from .limits import dominated_convergence, failure_has_no_chance
from .measurability import is_measurable, is_subfield
from .moments import by_one_moment_bound, moment_facts
from .multipliers import by_multipliers
from .processes import by_adding_terms, by_taking_expectations, tower_facts
from .reductions import (
    at_some_outcome,
    by_concavity,
    by_linear_stand_in,
    by_square_roots,
    evidently_at_some_outcome,
    with_coins_reduced,
    with_means_inside_sums,
)

TOOLS = Toolbox(
    structure={"almost_surely": outcome_by_outcome},
    techniques=[
        Technique(with_coins_reduced, rank=20, share=2),
        Technique(by_multipliers, rank=21, share=2),
        Technique(by_linear_stand_in, rank=22, share=3, nesting=2),
        Technique(by_square_roots, rank=22, share=3),
        Technique(by_one_moment_bound, rank=23, efforts=[1, 2, 3]),
        Technique(with_means_inside_sums, rank=24, share=2),
        Technique(by_taking_expectations, rank=21, share=6),
        Technique(by_adding_terms, rank=26, share=6),
        Technique(by_concavity, rank=28, share=4),
        Technique(at_some_outcome, rank=25),
        Technique(by_means_of_terms, rank=14, share=6),
        Technique(integrate_first, rank=15, nesting=2, share=2),
        Technique(integrate_later, rank=23, nesting=2, share=2),
        Technique(from_givens, rank=16, share=2),
        Technique(dominated_convergence, rank=16, share=2),
        Technique(failure_has_no_chance, rank=16, share=2),
    ],
    atom_facts={"expectation": [sign_facts]},
    joint_facts=[linearity_facts, moment_facts, linearity_facts, tower_facts],
    side_conditions={
        "le": evidently_at_some_outcome,
        "lt": evidently_at_some_outcome,
        "almost_surely": evidently_sure,
        "measurable": is_measurable,
        "subfield": is_subfield,
        "integrable": has_finite_mean,
        "conditionally_integrable": has_finite_mean,
    },
)
