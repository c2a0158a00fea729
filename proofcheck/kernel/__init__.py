"""The trusted core: only code in this package can establish a verdict.

The core knows operations and axioms only from its tables. Loading the theories fills them, before anything can use one.
"""

from . import theories as theories
from .printing import text
from .terms import Term

Term.__repr__ = text  # type: ignore[assignment, method-assign]
