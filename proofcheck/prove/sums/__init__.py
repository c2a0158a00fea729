"""Sums, products, extrema and recurrences over a symbolic horizon."""
