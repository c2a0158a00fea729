"""Z3 on a small algebraic instance. It finds the failures that are too thin for sampling; its model is only a lead."""

import operator
from typing import Any

from flint import fmpq, fmpq_poly

from .. import rlimit
from ..kernel import exact
from ..kernel.exact import HALF, Number, Undecided
from .graph import Node, reachable
from .instance import Instance
from .rounding import approximately
from .surds import radical_roots

MAX_UNKNOWNS, MAX_NODES, MAX_DEGREE = 14, 400, 40
_ALGEBRAIC = {"number", "unknown", "add", "mul", "neg", "div", "inv", "pow", "sqrt", "abs", "min", "max", "if"}
_ALGEBRAIC |= {"floor", "ceiling", "le", "lt", "eq", "not", "and", "or", "every"}


def _nodes(instance: Instance) -> list[Node]:
    return reachable(map(instance.graph.lift, [*instance.givens, instance.goal]))


def is_suitable(instance: Instance) -> bool:
    """Z3 does not heed its time limit at high degree."""
    if not 0 < len(instance.unknowns) <= MAX_UNKNOWNS or instance.work > 10 * MAX_NODES:
        return False
    degrees: dict[Node, float] = {}
    for node in _nodes(instance):
        below = [degrees[arg] for arg in node.args]
        if node.op not in _ALGEBRAIC or (node.op == "pow" and node.args[1].op != "number"):
            return False
        if node.op == "pow":
            degrees[node] = max(below[0], 1) * float(max(abs(node.args[1].value.p), node.args[1].value.q))
        else:
            degrees[node] = sum(below) if node.op in ("mul", "div") else max(below, default=node.op == "unknown")
    return len(degrees) <= MAX_NODES and max(degrees.values()) <= MAX_DEGREE


def model(instance: Instance, seconds: float) -> dict[Node, Number] | None:
    """Values at which the givens hold and the conclusion does not, if there are any. The seconds are nominal."""
    import z3

    context = z3.Context()
    solver, values = z3.Solver(ctx=context), dict[Node, Any]()

    def truth(node: Node) -> Any:
        return z3.BoolVal(bool(node.value > 0), context) if node.op == "number" else values[node]

    def power(x: Any, exponent: fmpq, name: str) -> Any:
        if exponent.q > 1:
            root = z3.Real(name, context)
            solver.add(root >= 0, z3.Implies(x >= 0, z3.Product([root] * int(exponent.q)) == x))
            x = root
        result = z3.Product([x] * abs(int(exponent.p))) if exponent != 0 else z3.RealVal(1, context)
        return result if exponent >= 0 else 1 / result

    for node in _nodes(instance):
        args, name = [values[arg] for arg in node.args], f"n{node.serial}"
        match node.op:
            case "number":
                value = z3.RealVal(str(node.value), context)
            case "unknown":
                value = z3.ToReal(z3.Int(name, context)) if node.value.is_integer else z3.Real(name, context)
            case "add" | "mul" | "neg":
                value = getattr(operator, node.op)(*args)
            case "div" | "inv":
                value = args[0] / args[1] if node.op == "div" else 1 / args[0]
            case "pow" | "sqrt":
                value = power(args[0], node.args[1].value if node.op == "pow" else HALF, name)
            case "abs" | "min" | "max":
                x, y = args if node.op != "abs" else (args[0], -args[0])
                value = z3.If(x <= y, x, y) if node.op == "min" else z3.If(x <= y, y, x)
            case "floor" | "ceiling":
                side = 1 if node.op == "floor" else -1
                value = side * z3.ToReal(z3.ToInt(side * args[0]))
            case "if":
                value = z3.If(*args)
            case "le" | "lt" | "eq":
                value = getattr(operator, node.op)(0, args[0])
            case _:
                value = {"not": z3.Not, "or": z3.Or}.get(node.op, z3.And)(*map(truth, node.args))
        values[node] = value
    lift = instance.graph.lift
    givens = [lift(given) for given in instance.givens]
    for node in reachable(givens):  # Z3's operations are total, and a given must be defined
        if node.op in ("div", "sqrt") and node.args[-1].op != "number":
            solver.add(values[node.args[1]] != 0 if node.op == "div" else values[node.args[0]] >= 0)
    solver.add(*map(truth, givens), z3.Not(truth(lift(instance.goal))))
    if (answer := rlimit.answer(solver, seconds)[0]) == "unknown":
        raise Undecided("Z3 gave up")
    if answer == "unsat":
        return None
    found = {x: solver.model().eval(values.get(x, z3.RealVal(0, context)), True) for x in instance.unknowns}
    return {unknown: _number(value) for unknown, value in found.items()}


def _number(value: Any) -> Number:
    if not hasattr(value, "approx"):
        return fmpq(value.as_string())
    near = fmpq(str(value.approx(40).as_fraction()))
    for root in radical_roots(fmpq_poly([fmpq(coefficient.as_string()) for coefficient in value.poly()])):
        if abs(approximately(exact.compute("add", root, -near))) < 1e-35:
            return root
    return near
