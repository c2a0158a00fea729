"""Floating-point evaluation and sampling. They steer the searches, and no verdict rests on them."""
