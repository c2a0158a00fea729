"""Exponentials, logarithms, real powers and trigonometric functions."""

from ..search import Toolbox

TOOLS = Toolbox()
