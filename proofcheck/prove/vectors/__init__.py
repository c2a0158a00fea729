"""Inner products, norms and classes of functions."""

from ..search import Toolbox

TOOLS = Toolbox()
