"""The minimum or the maximum of finitely many random variables."""

from collections.abc import Callable

from ...kernel.axioms import every_in
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import FIELD, INT, OUTCOME, REAL
from ...kernel.terms import Term, bind, make
from ..analysis.laws import evidently
from ..context import Context
from ..derive import axiom, certainly, conclude, lemma, under
from ..lemmas import follows
from ..scope import function, memoised
from ..sums.extrema import split_extremum
from ..sums.induction import up_to
from ..sums.laws import bare
from ..sums.ranges import Series
from .outcomes import W, as_function, integrated


@memoised(None)
def measurable_extremum(op: str) -> Callable[..., Theorem]:
    """Of a range that is not empty and whose terms are measurable, by induction on its end."""

    @lemma((INT, (OUTCOME, REAL)), INT, INT, FIELD)
    def law(family: Term, m: Term, n: Term, field: Term) -> Theorem:
        whole = Series(op, function(INT, lambda t: family(t, W)), m, n)

        def known(term: Term) -> Term:
            return bind("measurable", W, term, field)

        def step(inner: Context, k: Term) -> Theorem:
            longer = whole.over(m, k + 1)
            joined = whole.join(whole.over(m, k).term, whole.body(k + 1))
            facts = [
                integrated(certainly(split_extremum(inner, longer, k))),
                axiom("measurable_borel", as_function(joined), field),
                axiom("measurable_version", as_function(joined), as_function(longer.term), field),
                *(evidently(inner, known(part)) for part in joined.args),
            ]
            return conclude(known(longer.term), *facts)

        premises = [every_in(lambda t: known(whole.body(t)), m, n), m <= n]
        proof = up_to(bare(*premises), lambda k: known(whole.over(m, k).term), m, n, Context.quick, step)
        return under(certainly(proof), *premises)

    return law


@memoised(None)
def size_of_extremum(op: str, power: int) -> Callable[..., Theorem]:
    """A power of its size is at most the sum of those of its terms."""

    @lemma((INT, REAL), INT, INT)
    def law(a: Term, m: Term, n: Term) -> Theorem:
        whole = Series(op, function(INT, a), m, n)
        claim = make("abs", whole.term**power) <= whole.of(lambda t: make("abs", a(t) ** power)).term
        return under(follows(claim, assume(m <= n)), m <= n)

    return law
