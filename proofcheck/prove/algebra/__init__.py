"""Refute polynomial constraints whose indeterminates are atoms."""

from ..arithmetic import by_refutation
from ..search import Technique, Toolbox
from .refutation import by_linear_programming

TOOLS = Toolbox(techniques=[Technique(by_refutation(by_linear_programming), rank=20, nesting=3)])
