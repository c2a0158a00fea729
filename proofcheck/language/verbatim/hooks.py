"""The wrappers around sympy's constructors, and how they tell a call that the user typed from one of sympy's own."""

import sys
from collections.abc import Callable, Sequence
from functools import reduce, wraps
from types import FrameType, FunctionType, ModuleType
from typing import Any

import sympy
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanAtom, BooleanFunction

from ..errors import InputError, caller
from .building import BUILDERS, Expression, builder, has_ours
from .losses import evaluated_if_harmless, risks
from .substituting import substituted

PYTHON_TRUTH = "got Python's {} where a statement belongs; write Eq(a, b) and Ne(a, b), not == and !="

# The functions of sympy that only pass a typed call on: operators, their decorators, shorthands and substitutions.
_BINARY = "add sub mul truediv floordiv mod divmod pow and or xor rshift lshift"
_RELAYS = frozenset(
    [f"__{side}{op}__" for op in _BINARY.split() for side in ("", "r")]
    + [f"__{op}__" for op in ("neg", "abs", "invert", "lt", "le", "gt", "ge")]
    + ["_pow", "_func", "binary_op_wrapper", "__sympifyit_wrapper", "sqrt", "cbrt", "root"]
)
_RELAYING_METHODS = (
    "Relational.__new__",
    "Lambda.__call__",
    "Basic.subs",
    "Basic.replace",
    "Basic.xreplace",
    "Basic._xr",
)
_RELAYING_MODULES = ("sympy.core.", "sympy.logic.boolalg", "sympy.functions.elementary.miscellaneous")
_VOCABULARY = tuple(f"proofcheck.language.{module}" for module in ("claim", "vocabulary", "structures", "steps"))

_constructors: dict[type, Callable[..., Any]] = {}  # as sympy has them


def _typist(frame: FrameType | None) -> FrameType | None:
    """The code outside sympy on whose behalf this frame makes a call, if it does."""
    while frame:
        module, code = str(frame.f_globals.get("__name__")), frame.f_code
        if module == __name__:
            is_relay = code.co_name in ("connect", "xreplace")
        elif module.startswith(("sympy.", __package__)):
            is_relay = code.co_name in _RELAYS or code.co_qualname.startswith(_RELAYING_METHODS)
            is_relay = is_relay and module.startswith(_RELAYING_MODULES)
        else:
            return frame
        frame = frame.f_back if is_relay else None
    return None


def _imports_proofcheck(frame: FrameType) -> bool:
    def is_ours(value: Any) -> bool:
        if type(value) is ModuleType:
            return value.__name__ == "proofcheck"
        return type(value) in (type, FunctionType) and value.__module__ in _VOCABULARY

    if str(frame.f_globals.get("__name__")).startswith("proofcheck.language."):
        return False
    return "proofcheck" in frame.f_code.co_names or any(map(is_ours, [*frame.f_globals.values()]))


def _evaluated(cls: type, *args: Expression) -> Expression:
    cls = next(base for base in cls.__mro__ if not base.__module__.startswith(__package__))  # sympy's And for ours
    return _constructors[next(base for base in cls.__mro__ if base in _constructors)](cls, *args)


def _faithful(cls: type, args: Sequence[Expression]) -> Expression:
    build = builder(cls)
    if build is None or not _are_in_the_vocabulary(cls, args):
        return _evaluated(cls, *args)
    return build(cls, args) if has_ours(*args) else evaluated_if_harmless(cls, args, build, _evaluated)


def _are_in_the_vocabulary(cls: type, args: Sequence[Expression]) -> bool:
    """Matrices, sets, operators and mistakes are left to sympy."""
    if issubclass(cls, BooleanFunction):
        return all(isinstance(arg, Boolean) for arg in args)
    if cls is sympy.Piecewise:
        return all(isinstance(arg, sympy.Tuple) and len(arg) == 2 and isinstance(arg[1], Boolean) for arg in args)
    operands = args[:1] if cls in (sympy.Sum, sympy.Product, sympy.Integral) else args
    return bool(args) and all(isinstance(x, sympy.Expr) and x.is_commutative and not x.is_Matrix for x in operands)


def _refuse_python_truth(values: Sequence[object], *beside: Expression) -> None:
    """`x == 0` is False before sympy sees it."""
    for value in values:
        if isinstance(value, bool) and has_ours(*beside):
            raise InputError(PYTHON_TRUTH.format(value), caller())


def _wrap_constructor(owner: Any) -> None:
    original = _constructors[owner]

    @wraps(original)
    def construct(cls: type, *args: Any, **options: Any) -> Expression:
        if (options and options != {"evaluate": None}) or not (typist := _typist(sys._getframe(1))):
            return original(cls, *args, **options)
        try:
            operands = [x if isinstance(x, sympy.Basic) else sympy.sympify(x, strict=True) for x in args]
        except sympy.SympifyError:
            return original(cls, *args, **options)
        if not (has_ours(*operands) or _imports_proofcheck(typist)) or not builder(cls):
            return original(cls, *args, **options)
        if issubclass(cls, BooleanFunction):
            _refuse_python_truth(args, *operands)
        elif cls is sympy.Piecewise:
            tests = [pair[-1] for pair in args if isinstance(pair, tuple) and pair]
            _refuse_python_truth(tests[:-1] if tests and tests[-1] is True else tests, *operands)
        return _faithful(cls, operands)

    owner.__new__ = staticmethod(construct)


def _wrap_connective(name: str) -> None:
    original = getattr(Boolean, name)

    @wraps(original)
    def connect(self: Expression, other: object) -> Expression:
        if isinstance(other, bool) and _typist(sys._getframe(1)):
            _refuse_python_truth([other], self)
        return original(self, other)

    setattr(Boolean, name, connect)


def _wrap_comparison(owner: type, name: str, relation: type) -> None:
    """Floor and ceiling have comparisons of their own, which decide or rewrite before any constructor is called."""
    original = getattr(owner, name)

    @wraps(original)
    def compare(self: Expression, other: Expression) -> Expression:
        typist = _typist(sys._getframe(1))
        if typist and (has_ours(self, other) or _imports_proofcheck(typist)):
            return relation(self, other, evaluate=False)
        return original(self, other)

    setattr(owner, name, compare)


def _wrap_substitution() -> None:
    original_subs, original_xreplace = sympy.Basic._subs, sympy.Basic.xreplace

    def is_typed_subs(frame: FrameType, *expressions: Expression) -> bool:
        typist = _typist(frame) if frame.f_code.co_qualname == "Basic.subs" else None
        is_plain = all(isinstance(x, sympy.Basic) and not x.is_Matrix for x in expressions)
        return bool(typist and is_plain and (has_ours(*expressions) or _imports_proofcheck(typist)))

    @wraps(original_subs)
    def subs(self: Expression, old: Expression, new: Expression, **hints: Any) -> Expression:
        if is_typed_subs(sys._getframe(1), self, old, new):
            return substituted(self, old, new, _faithful)
        return original_subs(self, old, new, **hints)

    @wraps(original_xreplace)
    def xreplace(self: Expression, rule: Any) -> Expression:
        """A simultaneous `subs` ends by replacing its placeholders."""
        frame = sys._getframe(1)
        if frame.f_code.co_qualname == "Basic.subs" and is_typed_subs(frame, self, *rule.values()):
            return reduce(lambda done, old: substituted(done, old, rule[old], _faithful), rule, self)
        return original_xreplace(self, rule)

    sympy.Basic._subs, sympy.Basic.xreplace = subs, xreplace


def _wrap_truth() -> None:
    original = Relational.__bool__

    @wraps(original)
    def truth(self: Expression) -> bool:
        """`if p > 0` still gets sympy's answer, though the comparison is kept for a claim.

        Not where the answer may lose something: in a chain such as 0 < z/z < 2, Python would drop the first half.
        """
        is_typed = type(self) in _constructors and _typist(sys._getframe(1))
        is_constant = is_typed and not self.has(sympy.Symbol)
        if is_typed and not has_ours(self) and (is_constant or not risks(self)):
            decided = _evaluated(type(self), *self.args)
            if isinstance(decided, BooleanAtom):
                return bool(decided)
        return bool(original(self))

    Relational.__bool__ = truth


def install() -> None:
    _constructors.update({cls: cls.__new__ for cls in BUILDERS if cls.__module__.startswith("sympy.")})
    for cls in _constructors:
        _wrap_constructor(cls)
    for op in ("and", "or", "xor", "rshift", "lshift"):
        _wrap_connective(f"__{op}__")
        _wrap_connective(f"__r{op}__")
    for name, relation in {"__lt__": sympy.Lt, "__le__": sympy.Le, "__gt__": sympy.Gt, "__ge__": sympy.Ge}.items():
        _wrap_comparison(sympy.floor, name, relation)
        _wrap_comparison(sympy.ceiling, name, relation)
    _wrap_substitution()
    _wrap_truth()
