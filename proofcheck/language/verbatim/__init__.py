"""Keeps sympy from rewriting a claim while it is typed: `x/x` to 1, `sqrt(x)**2` to x, a comparison to True.

Sympy evaluates in its constructors, and gives a symbol no say in `log(x) - log(x)` or `exp(log(x))`. So importing this
package wraps the constructors. They behave as before, except in a call that the user has typed:

- With one of our symbols among the arguments, nothing is evaluated.
- With sympy's own symbols, in a module that imports proofcheck, nothing is evaluated that could change the meaning.

Sympy's algorithms are not typed calls, so `diff`, `expand`, `simplify` and `doit` evaluate as they always do.
"""

from .hooks import install

install()
