"""How claims are written: the text notation, claim files, and the sympy vocabulary."""
