"""Connectives, quantifiers, outcomes, ranges and induction."""
