"""Proof search. Nothing here is trusted: it proposes, and the kernel's replay decides."""

from .hints import Citation, Hints
from .matching import matches
from .prover import Prover

__all__ = ["Citation", "Hints", "Prover", "matches"]
