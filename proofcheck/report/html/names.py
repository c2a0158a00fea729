"""Names as a paper would set them. Two names that differ never look the same."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from .mathml import Box, element, leaf
from .syntax import leaves

# Without those that look like a Latin letter, and without the signs of a sum and a product.
_SPELLED = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega "
    "Gamma Delta Theta Lambda Xi Phi Psi Omega"
)
_GREEK = {
    name: unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name.replace('mbda', 'mda')}")
    for name in _SPELLED.split()
}


def _split(name: str) -> tuple[str, str] | None:
    """The stem and the subscript of b0 or x_max. Not of x_t, which would seem to depend on t."""
    parts = re.fullmatch(r"([A-Za-z]+)(?:_?([0-9]+)|_([A-Za-z]{3,}))", name)
    return (parts[1], parts[2] or parts[3]) if parts and (len(parts[1]) == 1 or parts[1] in _GREEK) else None


def _plain(name: str) -> Box:
    if not name.isascii() or name[0] in "'\"":
        return leaf("mtext", name, ' class="verbatim"')
    return leaf("mn" if name.isdigit() else "mi", "∞" if name == "oo" else _GREEK.get(name, name))


class Names:
    """The names in the texts of one claim."""

    def __init__(self, texts: Sequence[str]) -> None:
        text = "\n".join(texts)
        self._indexed = set(re.findall(r"(\w+)\[", text))
        self._all = set(leaves(text))
        self._spellings = Counter(map(_split, self._all))

    def __call__(self, name: str) -> Box:
        parts = self.parts(name)
        return element("msub", *parts) if parts else _plain(name)

    def parts(self, name: str) -> list[Box]:
        """b0 gets a subscript, unless it could then be taken for b[0] or b_0, or is itself a sequence."""
        parts = _split(name)
        if not parts or self._spellings[parts] > 1 or {name, parts[0]} & self._indexed:
            return []
        is_variable = parts[1] in self._all and not parts[1].isdigit()
        return [] if is_variable else list(map(_plain, parts))
