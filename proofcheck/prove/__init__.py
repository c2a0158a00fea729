"""Proof search. Nothing here is trusted: it proposes, and the kernel's replay decides."""

from .matching.hints import Citation, Hints
from .strategy.prover import Prover

__all__ = ["Citation", "Hints", "Prover"]
