"""Everything that the search can do. To add a technique, give it a place in the list."""

from ..algebra import operations
from ..algebra.arithmetic import both_directions, by_refutation, where_all_is_known
from ..algebra.ends import by_range_ends
from ..algebra.floors import by_residues, related_floors
from ..algebra.refutation import by_all_means, by_cheap_means
from ..algebra.solver import by_solver
from ..analysis import facts, relaxation
from ..analysis.congruence import by_changed_parts, by_equal_integrand
from ..analysis.constants import by_evaluation, constant_facts
from ..analysis.fractions import by_common_denominator
from ..analysis.limits import by_growth
from ..analysis.parity import parity_facts, period_facts
from ..calculus import facts as totals
from ..calculus.comparison import by_integrability, by_totals
from ..calculus.counting import binomial_facts, by_factorials
from ..calculus.derivatives import by_chain_rule, by_mean_value
from ..calculus.divergence import by_divergence
from ..calculus.limits import by_limits, by_naming_the_limit, by_passing_to_the_limit
from ..calculus.summability import by_convergence_tests
from ..calculus.suprema import by_bounds_and_values
from ..engine.search import Technique, Toolbox, for_main_goal
from ..logic import connectives
from ..logic.casework import by_casework
from ..logic.choice import by_choice
from ..logic.definitions import by_definition
from ..logic.denial import by_denial
from ..logic.eventually import eventually
from ..logic.orders import by_hidden_constant
from ..matching.triggers import by_close_rows, by_general_given, by_one_row, by_other_rows
from ..matrices import solver as matrices
from ..norms.coordinatewise import coordinate_by_coordinate
from ..norms.inequalities import norm_inequalities, sign_of_size, unless_a_norm
from ..probability.best_terms import by_means_of_terms
from ..probability.comparisons import from_givens
from ..probability.conditioning import evidently_sure, outcome_by_outcome
from ..probability.evaluation import by_working_out, exact_facts
from ..probability.expectations import by_taking_expectations
from ..probability.finite_sums import by_averaged_terms
from ..probability.integrability import has_finite_mean
from ..probability.integration import integrate_first, integrate_later, linearity_facts, sign_facts
from ..probability.limits import dominated_convergence, failure_has_no_chance
from ..probability.measurability import is_measurable, is_subfield
from ..probability.moments import moment_facts
from ..probability.multipliers import by_multipliers
from ..probability.processes import by_adding_terms, tower_facts
from ..probability.reductions import (
    by_concavity,
    by_linear_stand_in,
    by_square_roots,
    evidently_at_some_outcome,
    with_means_inside_sums,
)
from ..probability.spikes import spike_facts
from ..probability.steps import by_nonexpansive_step
from ..probability.tails import by_tail_bound
from ..sums import planner
from ..sums.attainment import at_the_best_index, by_terms_of_extrema
from ..sums.averages import by_given_bound
from ..sums.extrema import bounds_at_indices, extremum_facts
from ..sums.facts import range_facts, series_facts
from ..sums.gaps import by_squared_gaps
from ..sums.invariants import invariant_facts, ordered_cells
from ..sums.naming import by_named_sums
from ..vectors import estimation
from ..vectors.classes import class_facts, value_facts
from ..vectors.closed_forms import by_closed_form
from ..vectors.coordinates import coordinate_facts, dimension_facts
from ..vectors.distant import at_a_distant_point
from ..vectors.generalising import by_generalising
from ..vectors.jensen import by_jensen
from ..vectors.laws import law_facts
from ..vectors.membership import by_distance, evident_member
from ..vectors.norms import inner_facts, norm_facts, size_facts, vector_equation
from ..vectors.optimality import gradient_facts
from ..vectors.potentials import by_potential
from ..vectors.squares import by_completing_squares
from ..vectors.universals import at_pairs_of_points

TOOLS = Toolbox(
    structure={
        "and": connectives.conjunction,
        "or": connectives.disjunction,
        "forall": connectives.universal,
        "almost_surely": outcome_by_outcome,
        "summable": by_convergence_tests,
    },
    techniques=[
        # What is cheap, or says at once that it does not apply.
        Technique(by_casework, efforts=[1], is_first=True),
        Technique(by_bounds_and_values, efforts=[0, 1, 2], nesting=2, share=8, is_first=True),
        Technique(matrices.by_stated_inverse, share=4, is_first=True),
        Technique(by_evaluation, efforts=[0]),
        Technique(by_general_given),
        Technique(matrices.by_matrices, nesting=3, share=8),
        Technique(by_working_out, nesting=3, share=12),
        Technique(by_averaged_terms, share=8),
        Technique(by_taking_expectations, efforts=[0, 2], share=12),
        Technique(by_integrability, nesting=3, share=10),
        Technique(by_divergence, nesting=3, share=6),
        # The theory of limits can take seconds to fail on what a given says already, or squeezes.
        Technique(for_main_goal(eventually), efforts=[0], share=0.5),
        Technique(for_main_goal(by_growth), efforts=[0], share=0.3),
        Technique(by_limits, nesting=2, share=12),
        Technique(by_naming_the_limit, share=12),
        Technique(by_passing_to_the_limit, share=6),
        Technique(by_totals, nesting=3, share=12),
        Technique(by_chain_rule, nesting=5, share=6),
        Technique(by_tail_bound, efforts=[0, 1, 2], share=12),
        Technique(coordinate_by_coordinate, nesting=3, share=8),
        Technique(by_closed_form, share=6),
        Technique(vector_equation, nesting=2),
        Technique(by_one_row, share=3),
        Technique(by_close_rows, share=4),
        Technique(where_all_is_known(by_refutation(by_cheap_means)), efforts=[0], share=0.6),
        Technique(by_generalising, nesting=3, share=2),
        Technique(by_squared_gaps, share=8),
        Technique(by_terms_of_extrema, nesting=3, share=8),
        # What goes before the polynomial provers, where they would be lost.
        Technique(by_jensen, share=6),
        Technique(by_named_sums, efforts=[0, 1], share=2),
        Technique(by_nonexpansive_step, share=6),
        Technique(by_means_of_terms, share=6),
        Technique(by_potential, share=6),
        Technique(integrate_first, nesting=2, share=2),
        Technique(relaxation.by_calculus_first, share=3),
        Technique(estimation.at_once, share=1.5),
        Technique(planner.at_once, nesting=2, share=3),
        Technique(from_givens, share=2),
        Technique(dominated_convergence, share=2),
        Technique(failure_has_no_chance, share=2),
        # The polynomial provers by cheap means, and what leans on them.
        Technique(by_residues, nesting=2),
        Technique(by_refutation(by_cheap_means), nesting=3),
        Technique(by_range_ends, efforts=[0, 1]),
        Technique(by_multipliers, share=2),
        Technique(by_linear_stand_in, share=3, nesting=2),
        Technique(by_square_roots, share=3),
        Technique(integrate_later, nesting=2, share=2),
        Technique(with_means_inside_sums, share=2),
        Technique(estimation.afterwards, efforts=[0], share=1.5),
        Technique(by_adding_terms, share=6),
        Technique(by_concavity, share=4),
        Technique(relaxation.by_calculus_later, share=0.7),
        Technique(planner.afterwards, efforts=[0], nesting=2, share=3),
        # Goals that change shape.
        Technique(by_changed_parts, nesting=3, share=4),
        Technique(by_given_bound, share=4),
        Technique(by_other_rows, share=4),
        Technique(by_factorials, share=6),
        Technique(by_mean_value, nesting=5, share=10),
        Technique(by_equal_integrand),
        Technique(both_directions, nesting=3),
        Technique(by_definition, nesting=2, share=6),
        Technique(by_distance, share=3),
        Technique(by_denial, efforts=[0, 1, 2], share=6),
        Technique(at_a_distant_point, efforts=[0, 1, 2], share=2),
        Technique(by_hidden_constant, share=6),
        Technique(by_growth, share=3),
        Technique(by_choice),
        Technique(eventually, nesting=2, share=2),
        Technique(connectives.existential, nesting=3),
        Technique(connectives.induction),
        Technique(at_the_best_index, share=3),
        # What is costly.
        Technique(by_refutation(by_all_means), efforts=[1, 2, 3], nesting=2, share=0.9),
        Technique(relaxation.by_calculus_of_roots, efforts=[1, 2, 3]),
        Technique(by_solver, efforts=[2, 3], share=0.4, is_certified=False),
    ],
    atom_facts={
        "inv": [operations.inverse_facts],
        "floor": [operations.floor_facts, constant_facts],
        **dict.fromkeys(("abs", "min", "max", "if"), (operations.piecewise_facts,)),
        "pow": [operations.root_facts, facts.power_facts, parity_facts, constant_facts],
        "exp": [facts.exp_facts, constant_facts],
        "log": [facts.log_facts, constant_facts],
        **dict.fromkeys(("sin", "cos"), (facts.wave_facts, period_facts, constant_facts)),
        "pi": [constant_facts],
        "norm": [norm_facts],
        **dict.fromkeys(("general_norm", "dual_norm"), (sign_of_size,)),
        "inner": [spike_facts, inner_facts],
        **dict.fromkeys(("frobenius", "spectral_norm"), (matrices.size_facts,)),
        "value": [value_facts],
        "grad": [gradient_facts],
        "dimension": [dimension_facts],
        "sum": [spike_facts, sign_of_size, series_facts],
        "product": [series_facts],
        "minimum": [extremum_facts],
        "maximum": [unless_a_norm(extremum_facts)],
        **dict.fromkeys(("series", "integral", "integral_from"), (totals.sign_facts,)),
        "binomial": [binomial_facts],
        "apply": [invariant_facts],
        "expectation": [sign_facts],
    },
    # Each sees the atoms that those before it brought in.
    joint_facts=[
        *(operations.doubtful_inverses, related_floors),
        *(linearity_facts, moment_facts, linearity_facts, exact_facts, tower_facts),
        facts.joint_facts,
        *(law_facts, class_facts, at_pairs_of_points, coordinate_facts, size_facts, norm_inequalities),
        *(totals.total_facts, range_facts, ordered_cells, bounds_at_indices),
    ],
    side_conditions={
        **dict.fromkeys(
            ("le", "lt"), (evidently_at_some_outcome, by_common_denominator, by_completing_squares, matrices.evidently)
        ),
        **dict.fromkeys(("psd", "pd", "eq", "not"), (matrices.evidently,)),
        "almost_surely": [evidently_sure],
        "member": [evident_member],
        "measurable": [is_measurable],
        "subfield": [is_subfield],
        **dict.fromkeys(("integrable", "conditionally_integrable"), (has_finite_mean,)),
    },
)
