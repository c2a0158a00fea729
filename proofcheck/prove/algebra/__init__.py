"""Refute polynomial constraints whose indeterminates are atoms."""
