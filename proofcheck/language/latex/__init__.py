"""LaTeX formulas as papers type them."""
