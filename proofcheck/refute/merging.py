"""Instances in which outcomes that must agree share one unknown.

An adapted process repeats each of its equations across a block of outcomes. Solved one by one, the copies would
divide zero by zero; once their unknowns are merged they are the same equation.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..kernel.statement import Statement
from .graph import Node, conjuncts
from .instance import Instance, Unknown
from .needs import needs_of
from .plan import definitions
from .shapes import Shape
from .wider import WiderInstance

MAX_PASSES = 10
_PRODUCTS = (2, 3, 4, 6, 8, 9, 16)  # numbers of outcomes on which some indices may be uniform


def _twins(instance: Instance) -> Iterator[list[Unknown]]:
    """Cells that differ only in their last index, and are equated or have one definition."""
    first: dict[object, Node] = {}
    for relation in (part for given in instance.givens for part in conjuncts(given)):
        for unknown, value in definitions(relation):
            cell = unknown.value
            twin = first.setdefault((cell.name, cell.part, cell.at[:-1], value), unknown)
            for other in (x.value for x in (twin, value) if x.op == "unknown" and x is not unknown):
                if (other.name, other.part, other.at[:-1]) == (cell.name, cell.part, cell.at[:-1]):
                    yield sorted([cell, other], key=lambda x: x.at)


def merged_instance(statement: Statement, shape: Shape) -> Instance:
    aliases: dict[Unknown, Unknown] = {}
    needs = needs_of(statement)
    kind = WiderInstance if needs.is_wider else Instance
    instance = kind(statement, shape, aliases)
    for factor in _PRODUCTS if needs.has_uniform else ():
        if instance.is_empty:
            instance = kind(statement, replace(shape, outcomes=shape.outcomes * factor), aliases)
    shape = instance.shape
    for _ in range(MAX_PASSES if shape.outcomes > 1 else 0):
        found = {later: earlier for earlier, later in _twins(instance)}
        if not found:
            break
        aliases |= found
        instance = kind(statement, shape, aliases)
    return instance
