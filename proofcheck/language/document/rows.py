"""Whether a row continues the side above it, where no operator or relation says so."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Seam:
    """Each pair is about the statement above, and about the row."""

    starts_with_minus: bool
    is_punctuated: bool  # the row above
    is_indented: bool
    has_relation: tuple[bool, bool]
    has_left_side: tuple[bool, bool]  # to the left of the first &
    precedes_relation: bool  # the row below starts with one

    def continues(self) -> bool | None:
        """None if it could as well start a statement."""
        (above_relates, relates), (above_has_side, starts_side) = self.has_relation, self.has_left_side
        if self.starts_with_minus and not self.is_punctuated:
            if not above_relates or (not starts_side and (not relates or self.is_indented or above_has_side)):
                return True
            return False if starts_side and above_has_side and relates else None
        heads_chain = self.precedes_relation and not (above_has_side or self.is_indented)
        return False if above_relates and (relates or self.is_punctuated or starts_side or heads_chain) else None
