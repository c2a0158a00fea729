"""How far the constants of a claim can move, and which of its givens it needs."""
