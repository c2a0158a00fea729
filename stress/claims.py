"""A generated claim, as text in the notation of claim files."""

import json
import re
from dataclasses import dataclass

from proofcheck.kernel.statement import Statement
from proofcheck.language.claim_file import read_claim

_NAMES = {
    "int": "i j n m N T",
    "seq": "a b c",
    "vector": "u v w xs ys",
    "vector_seq": "g d",
    "function": "f",
    "function_seq": "h",
    "random": "X Y Z V W",
    "random_vector": "U H",
    "random_seq": "M R",
    "filtration": "F",
    "set": "S S2",
    "convex_function": "phi psi",
    "operator": "Op Oq",
    "norm": "Nn",
    "matrix": "A B C Sa Sb Pa Pb Da Db",
    "random_int": "I J",
}
KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}  # any other name is real


@dataclass(frozen=True)
class Claim:
    family: str
    given: tuple[str, ...]
    show: str
    is_true: bool | None = None  # by construction
    loosened: str = ""  # an integer's name that is left undeclared, and so is real

    @property
    def let(self) -> dict[str, str]:
        names = set(re.findall(r"\w+", " ".join((*self.given, self.show)))) - {self.loosened}
        return {name: kind for name, kind in KINDS.items() if name in names}

    @property
    def content(self) -> str:
        """The same for two claims if they differ at most in the order of their givens."""
        return repr((sorted(self.given), self.show, self.let))

    def read(self) -> Statement:
        return read_claim("generated", let=self.let, given=list(self.given), show=self.show).statement

    def as_toml(self, name: str, expect: str) -> str:
        let = ", ".join(f'{variable} = "{kind}"' for variable, kind in self.let.items())
        keys = {"name": name, "source": self.family, "given": self.given, "show": self.show, "expect": expect}
        rows = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
        return "\n".join(["[[claim]]", *rows, f"let = {{ {let} }}", ""])
