"""The field's stock lemmas, to cite with `using=`. `proofcheck check proofcheck.library` proves them all."""

from typing import TYPE_CHECKING

from .stock import STOCK

if TYPE_CHECKING:
    from .. import Claim

    def __getattr__(name: str) -> Claim: ...


globals().update(STOCK)
__all__ = sorted(STOCK)
