"""Almost-sure statements, measurability, integrability and expectations."""

from ..search import Toolbox

TOOLS = Toolbox()
