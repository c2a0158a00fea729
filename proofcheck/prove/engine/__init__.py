"""Contexts, budgets, derived rules, linear arithmetic and signs: what every technique is built from."""
