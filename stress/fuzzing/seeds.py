"""Valid inputs for the fuzzer to start from, and words for it to put into them."""

from random import Random

from proofcheck.kernel.axioms import AXIOMS
from proofcheck.kernel.printing import KINDS
from proofcheck.kernel.rules import RULES
from proofcheck.kernel.sorts import BINDERS
from proofcheck.language.document.conditions import CHOICES
from proofcheck.language.document.definitions import DEFINERS
from proofcheck.language.document.environments import DISPLAYS
from proofcheck.language.latex.symbols import SYMBOLS
from proofcheck.language.operations import ASYMPTOTICS, FUNCTIONS

from .. import ROOT
from .choices import Choices
from .formulas import EVERY, TYPESET, Writer
from .papers import paper
from .uploads import COMMENTS, archives

_COUNT = 100
_KEYS = ("define", "notation", "steps", "using", "witness", "induction", "cases", "choose")


def _from_the_manual(language: str) -> list[bytes]:
    pages = (page.read_bytes() for page in sorted(ROOT.glob("docs/*.md")))
    return [block.partition(b"```")[0] for page in pages for block in page.split(f"```{language}\n".encode())[1:]]


def _files(pattern: str) -> list[bytes]:
    return [file.read_bytes() for file in sorted(ROOT.glob(pattern))]


def seeds(target: str) -> list[bytes]:
    noise = [Random(number).randbytes(300) for number in range(_COUNT)]
    match target:
        case "plain_text":
            return [Writer(Choices(data), EVERY)().plain.encode() for data in noise]
        case "latex":
            return [Writer(Choices(data), TYPESET)().latex.encode() for data in noise]
        case "document":
            return [*_files("examples/*.tex"), *(paper(Choices(data))[0].encode() for data in noise[:20])]
        case "claim_file":
            return [*_files("examples/*.toml"), *_from_the_manual("toml")]
        case "certificate":
            return _files("tests/certificates/*.json")
        case "archive":
            return archives()
        case "comment":
            return [bytes([line]) + said.encode() for line in (3, 16, 21, 29, 38) for said in COMMENTS]
    return noise


def words(target: str) -> list[str]:
    plain = [*FUNCTIONS, *ASYMPTOTICS, *KINDS, "Sum", "Min", "Piecewise", "given=", "oo", " not ", "**", "1e9", *"²₀η≤"]
    displays = [rf"\{end}{{{name}}}" for end in ("begin", "end") for name in (*DISPLAYS, "split", "cases", "aligned")]
    layout = [r"\\", "&", "#1", r"\label{it}", r"\nonumber", r"\overset{(a)}", r"\text{by}", r"\quad"]
    layout += [r"\iffalse", "$$"]
    commands = [r"\input", r"\newif", r"\ifx", r"\else", r"\fi", r"\csname", r"\endcsname", r"\expandafter"]
    keys = [f"\n{key} = " for key in _KEYS]
    quoted = [f'"{word}"' for word in (*RULES, *BINDERS, *FUNCTIONS)]
    return {
        "plain_text": plain,
        "latex": [*SYMBOLS, *layout],
        "document": [*SYMBOLS, *DEFINERS, *displays, *layout, *commands, *CHOICES],
        "comment": [*SYMBOLS, *DEFINERS, *layout, *commands, *" ".join(COMMENTS).split()],
        "claim_file": [*plain, *keys, "[[claim]]\n", '{ x = "1" }', '["x > 0"]', ":=", "true", r"\u0000"],
        "certificate": [*quoted, *AXIOMS, "null", "[]", "{}", "1e999"],
    }.get(target, [])
