"""The page docs/results.md, made from the claims themselves."""

import pkgutil
from importlib import import_module
from pathlib import Path

from proofcheck import Claim, claims_of

from .layout import WIDTH, laid_out

SECTIONS = {
    "Theorems": {
        "theorem_3_1": "the last iterate has no universal rate",
        "theorem_3_5": "no polynomial rate holds with polylogarithmic confidence",
        "theorem_3_8": "without a common radius, the worst expected error does not fall",
        "theorem_3_10": "AdaGrad is no better than log(T)/sqrt(T) under bounded noise",
        "sgd_lower_bound": "SGD with steps alpha/sqrt(t) is no better than log(T)/sqrt(T)",
        "sgd_constant_step": "SGD with a constant step has no logarithm",
        "theorem_3_14_norm": "the rate of AdaGrad-Norm under ABC noise and bounded iterates",
        "theorem_3_14_coordinate": "the rate of AdaGrad under ABC noise and bounded iterates",
    },
    "Named lemmas": {
        "contraction_after_pulses": "with exact gradients the iterate shrinks geometrically",
        "harmonic_accumulation": "the variance of the average grows like log(T)",
        "regret_identity": "one update, in every dimension",
        "self_bounding_quadratic": "solving the self-bounding inequality",
        "theorem_3_14_constants": "from the self-bounding inequality to both rates",
    },
    "Corollaries and remarks": {
        "theorem_3_1_explicit": "Theorem 3.1 on the schedule ceiling(exp(exp(n)))",
        "cascade_parameters_exist": "the parameters of Theorem 3.5 can always be chosen",
        "a_quarter": "the chance of no correction in Theorem 3.8",
        "sgd_follows_adagrad": "an oracle on which SGD and AdaGrad take the same path",
        "second_moments_exist": "constant-step SGD has finite second moments",
        "inequality_e_7": "AdaGrad's bound, coordinate by coordinate",
        "methods_coincide": "in one dimension, AdaGrad-Norm is AdaGrad",
        "sub_gaussian_has_variance": "sub-Gaussian noise has bounded variance",
        "variance_is_abc": "bounded variance is ABC noise",
        "no_residual_noise_norm": "AdaGrad-Norm at C = 0",
        "no_residual_noise_coordinate": "AdaGrad at C = 0",
        "bounded_variance_norm": "AdaGrad-Norm under bounded variance",
        "bounded_variance_coordinate": "AdaGrad under bounded variance",
        "confidence_norm": "AdaGrad-Norm with confidence 1 - delta",
        "confidence_coordinate": "AdaGrad with confidence 1 - delta",
        "best_step_size": "the eta that makes Gamma least",
    },
    "Beyond the paper": {"theorem_3_14_sharpened": "our sharper form of (3.11)"},
}
ORIGINS = {"stated": "Stated in the summary", "reconstructed": "Reconstructed"}
KEYWORD = len("for all ")  # the column in which a printed claim's formulas start

INTRODUCTION = """\
# The paper's results

`python -m lemmas results > docs/results.md` makes this page from the code. It lists {listed} results. Another \
{others} claims are steps towards them. `proofcheck check lemmas` gives the verdicts.

We have only a summary of [the paper](paper.md). A result marked *stated* is in that summary. One marked \
*reconstructed* follows its outline, and its constants and conditions may differ from the paper's.

Formulas are in [the checker's notation](claim-files.md#vocabulary). A heading that ends in a colon covers the rest \
of its line, or the block below it. `xs` is the minimizer, `subfield` says that the filtration increases, and \
`convention` is 1 if ABC is written with `A*Delta`, or 2 if with `2*A*Delta`. A given about random variables holds \
almost surely.
"""


def page() -> str:
    claims = _claims()
    by_name = {claim.name: claim for claim in claims}
    names = [name for section in SECTIONS.values() for name in section]
    parts = [INTRODUCTION.format(listed=len(names), others=len(claims) - len(names))]
    for title, section in SECTIONS.items():
        rows = [_row(by_name[name], gist) for name, gist in section.items()]
        parts.append("\n".join([f"## {title}\n", "| name | says | origin |", "| --- | --- | --- |", *rows, ""]))
        parts += [_entry(by_name[name]) for name in section]
    return "\n".join(parts)


def _claims() -> list[Claim]:
    """Every claim of the package, including those that no variable names."""
    found = pkgutil.iter_modules([str(Path(__file__).parent)])
    modules = [import_module(f".{module.name}", __package__) for module in found if module.name != "__main__"]
    return [claim for module in modules for claim in claims_of(module)]


def _row(claim: Claim, gist: str) -> str:
    return f"| [{claim.name}](#{claim.name}) | {gist} | {claim.origin} |"


def _entry(claim: Claim) -> str:
    groups: dict[str, list[str]] = {}
    for line in claim.lines:
        groups.setdefault(line[:KEYWORD], []).append(line[KEYWORD:])
    lines: list[str] = []
    for keyword, group in groups.items():
        first, *rest = laid_out(group, WIDTH - KEYWORD) if keyword.strip() in ("given", "show") else group
        lines += [keyword + first, *(" " * KEYWORD + line for line in rest)]
    about = f"{claim.source}. **{ORIGINS[str(claim.origin)]}.** {claim.note or ''}".rstrip()
    return "\n".join([f"### {claim.name}\n", about, "\n```text", *lines, "```\n"])
