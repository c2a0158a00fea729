"""The tables of small papers, model-written and model-labelled.

Each paper starts at `== name`. One of its lines ends in `%! verdict` or `%! not verdict`.
"""

import re
from dataclasses import dataclass

from proofcheck import check_paper

PREAMBLE = (
    r"\documentclass{article}\usepackage{amsmath,amsthm,algorithm,algpseudocode}\newtheorem{lemma}{Lemma}"
    r"\newtheorem{assumption}{Assumption}\newtheorem{definition}{Definition}\begin{document}"
)


def document(body):
    """With the body from line 2 on."""
    return f"{PREAMBLE}\n{body}\n\\end{{document}}\n"


@dataclass(frozen=True)
class SmallPaper:
    name: str
    body: str

    @property
    def label(self):
        return re.search(r"%! (.*)", self.body)[1]

    @property
    def line(self):
        return 2 + self.body.partition("%!")[0].count("\n")

    def allows(self, verdict):
        return verdict != self.label.removeprefix("not ") if self.label.startswith("not ") else verdict == self.label

    def marked_step(self, folder):
        (file := folder / f"{self.name}.tex").write_text(document(re.sub(r" *%!.*", "", self.body)))
        [step] = check_paper(file, only=[f"{file}:{self.line}"], timeout=10, jobs=1).steps
        return step


def table(path):
    return [SmallPaper(*found) for found in re.findall(r"^== (\w+)\n(.*?)(?=^== |\Z)", path.read_text(), re.M | re.S)]
