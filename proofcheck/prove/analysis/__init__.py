"""Exponentials, logarithms, real powers and trigonometric functions."""
