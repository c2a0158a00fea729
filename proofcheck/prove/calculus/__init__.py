"""Limits, infinite series, integrals, derivatives, suprema and binomial coefficients."""
