"""Drop the constraints that cannot matter, or that seem not to."""

from .simplify import strict_sign
from .system import Constraint, System, coefficients


def _linked(system: System, i: int) -> list[object]:
    """Inner products constrain each other through the vectors that they share."""
    term = system.generators[i]
    return [i, *term.args] if term.op == "inner" else [i]


def _is_escape(system: System, i: int, holders: list[Constraint]) -> bool:
    """Whether moving one generator far enough in one direction meets every constraint in which it occurs."""
    if system.generators[i].op == "inner" or any(c.is_goal for c in holders):
        return False
    if equations := [c for c in holders if c.kind == "eq"]:
        offset, *between, slope = coefficients(equations[0].polynomial, i)
        others = [c for c in holders if c is not equations[0]]
        if any(map(len, between)) or others not in ([], [system.signs.get(i)]):
            return False
        known = strict_sign(system, slope, factorise=False)
        if not known or not (others or len(between) % 2):
            return bool(known)
        return system.evident_kind(-known[0] * offset) in ("lt", others[0].kind if others else "le")
    leading = [
        (c.degrees[i], c.polynomial.derivative(i) if c.degrees[i] == 1 else coefficients(c.polynomial, i)[-1])
        for c in holders
        if c.kind != "ne"
    ]
    return any(all(system.evident_kind(way**degree * lead) == "lt" for degree, lead in leading) for way in (1, -1))


def without_idle(system: System) -> System:
    """The system without constraints that can be met whatever the others say."""
    constraints = list(system.constraints)
    while True:
        holders: dict[int, list[Constraint]] = {}
        for constraint in constraints:
            for i in constraint.degrees:
                holders.setdefault(i, []).append(constraint)
        idle = {c for i, holding in holders.items() if _is_escape(system, i, holding) for c in holding}
        if not idle:
            return system.having(constraints)
        constraints = [constraint for constraint in constraints if constraint not in idle]


def around_goal(system: System) -> System:
    """The system without what is cut off from the goal."""
    kept = {constraint for constraint in system.constraints if constraint.is_goal and constraint.degrees}
    while kept:
        reached = {key for constraint in kept for i in constraint.degrees for key in _linked(system, i)}
        near = {c for c in system.constraints if any(key in reached for i in c.degrees for key in _linked(system, i))}
        if near == kept:
            return system.having(c for c in system.constraints if c in kept or not c.degrees)
        kept = near
    return system


def _weight(constraint: Constraint) -> int:
    p = constraint.polynomial
    return int(p.total_degree()) * sum(8 + int(c.height_bits()) for c in p.coeffs())


def essential(system: System, rounds: int) -> System | None:
    """The goal and just enough inequalities that sampling finds no solution; None if that is no smaller.

    Each round adds one that the last solutions violate, and that brings in as few new generators as possible.
    """
    optional = [c for c in system.compound if c.kind != "eq" and not c.is_goal and c.degrees]
    if not optional or not any(c.is_goal for c in system.constraints):
        return None
    from .sampling import sampler  # numpy is slow to load

    if not (points := sampler(system)):
        return None
    reached = {i for c in system.constraints if c.is_goal for i in points.sources(c)}
    solutions = points.search(rounds, optional)
    while solutions.size:
        shares = points.violations(solutions)
        violated = [c for c in optional if shares[c]]
        if not violated:
            return None
        chosen = min(
            violated,
            key=lambda c: (
                reached.isdisjoint(points.sources(c)),
                len(points.sources(c) - reached),
                _weight(c) / shares[c],
            ),
        )
        optional.remove(chosen)
        reached |= points.sources(chosen)
        solutions = points.search(rounds, optional, solutions)
    if not optional:
        return None
    return around_goal(without_idle(system.having(c for c in system.constraints if c not in optional)))
