"""A claim is about dimensions from 1, yet the kernel's axioms also hold where the origin is the only vector.

So a proof that needs another vector has to take this as a hypothesis.
"""

from .kernel.sorts import VECTOR
from .kernel.terms import ORIGIN, bind, equal, variable

_u = variable("u", VECTOR)
SOME_VECTOR_IS_NONZERO = bind("exists", _u, ~equal(_u, ORIGIN))
