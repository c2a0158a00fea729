"""Sums, products and recurrences over a symbolic horizon."""

from ..search import Toolbox

TOOLS = Toolbox()
