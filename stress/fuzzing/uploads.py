"""Targets for the ways in which a paper comes: in an archive, and with comments to proofcheck."""

import gzip
import io
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from proofcheck.kernel.printing import text
from proofcheck.language.document.pieces import Comment
from proofcheck.language.document.reading import read_outline
from proofcheck.language.document.uploads import is_paper, project_of
from proofcheck.language.errors import InputError
from proofcheck.paper.inferences import reading_of
from proofcheck.paper.opening import OpenPaper, Source

from .. import ROOT
from ..containment import time_limit
from .choices import Choices
from .formulas import TYPESET, Writer
from .oracles import Unfaithful

COMMENTS = (
    r"assume $\eta L \le 1/2$ and $\sqnorm{x_t} \le 1$ for all $t \ge 0$",
    r"assume throughout $f$ is $\mu$-strongly convex",
    r"assume if $t \ge 1$ then $f(x_t) \le f(x_0)$",
    r"$x_t$ and $x^*$ are random vectors",
    r"$f(x)$ is not random",
    r"$L$ is an integer",
    "dismiss it is as meant",
)

_FILES = {
    "main.tex": r"\documentclass{article}\begin{document}\input{sub/a}\end{document}",
    "sub/a.tex": r"\[ a = b \]",
}
_FOLDERS = ("", "./", "sub/", "sub/deep/", "sub\\", "é /", "../", "/", "sub/../../", "C:/", "sub//")


@contextmanager
def _uploaded(content: bytes, name: str) -> Iterator[Path]:
    with TemporaryDirectory() as folder, time_limit():
        (file := Path(folder, name)).write_bytes(content)
        yield file
        if [*Path(folder).iterdir()] != [file]:
            raise Unfaithful("a file was written")


def _packed(files: dict[str, str], form: str) -> bytes:
    content = io.BytesIO()
    if form == "zip":
        with zipfile.ZipFile(content, "w") as zipped:
            for name, source in files.items():
                zipped.writestr(zipfile.ZipInfo(name), source, zipfile.ZIP_DEFLATED)
        return content.getvalue()
    layout = tarfile.GNU_FORMAT if form == "gnu" else tarfile.PAX_FORMAT
    with tarfile.open(fileobj=content, mode="w", format=layout) as tarred:
        for name, source in files.items():
            (entry := tarfile.TarInfo(name)).size = len(source.encode())
            tarred.addfile(entry, io.BytesIO(source.encode()))
    return gzip.compress(content.getvalue(), mtime=0) if form == "gzip" else content.getvalue()[:4096]


def archives() -> list[bytes]:
    return [*(_packed(_FILES, form) for form in ("zip", "gzip", "gnu")), gzip.compress(b"\\[ a = b \\]", mtime=0)]


def archive(data: bytes) -> bool:
    """Any bytes are refused with the archive's name, or are read from within it."""
    with _uploaded(data, "upload") as file:
        try:
            files = read_outline(project_of(file)).files if is_paper(file) else ()
        except InputError as error:
            if error.location is None or not error.location.file.startswith(str(file)):
                raise Unfaithful(f"an error does not name the archive: {error}") from error
            return False
    if not all(path.is_relative_to(file) and ".." not in path.parts for path in files):
        raise Unfaithful(f"{files} are not all in the archive")
    return bool(files)


def generated_archive(data: bytes) -> bool:
    """What was packed is what is read, unless a name leaves the archive."""
    choose = Choices(data)
    folder, formula = choose.among(_FOLDERS), Writer(choose, TYPESET)().latex
    files = {folder + name: source for name, source in (_FILES | {"sub/a.tex": rf"\[ {formula} \]"}).items()}
    is_outside = ".." in folder or folder.startswith(("/", "C:"))
    with _uploaded(_packed(files, choose.among(("zip", "gzip"))), "upload") as file:
        try:
            project = project_of(file)
        except InputError as error:
            if not is_outside:
                raise Unfaithful(f"a sound archive is refused: {error}") from error
            return False
        if is_outside or [*map(project.read, read_outline(project).files)] != [*files.values()]:
            raise Unfaithful(f"{[*files]} are not read as they were packed")
    return True


def _steps(paper: OpenPaper) -> list[tuple[int | None, str]]:
    return [(step.location.line, step.latex) for step in paper.argument.steps]


def comment(data: bytes) -> bool:
    """On any line, it is refused there or is read, and the paper's own steps stay as they were."""
    lines = (ROOT / "examples" / "paper.tex").read_bytes().split(b"\n")
    with _uploaded(b"\n".join(lines), "paper.tex") as file:
        plain = _steps(OpenPaper(Source(file)))
        line = data[0] % len(lines) if data else 0
        said = b"% proofcheck: " + b" ".join(data[1:].splitlines())
        file.write_bytes(b"\n".join([*lines[:line], lines[line] + b" " + said, *lines[line + 1 :]]))
        try:
            paper = OpenPaper(Source(file))
        except InputError as error:
            if error.location is None or error.location.line != line + 1:
                raise Unfaithful(f"an error is not at the comment: {error}") from error
            return False
        printed = str(reading_of(paper))
    if lines[line] and _steps(paper) != plain:  # on an empty line, any comment joins two paragraphs
        raise Unfaithful("a comment changed the steps")
    if not printed.replace("\n", "").isprintable():
        raise Unfaithful("a control character is printed")
    return True


def generated_comment(data: bytes) -> bool:
    """A hypothesis in a comment is read as it would be in the statement itself."""
    formula, found = Writer(Choices(data), TYPESET)().latex, []
    for said in (f"Assume ${formula}$.", f"% proofcheck: assume ${formula}$"):
        source = f"\\begin{{document}} See ${formula}$. \\begin{{lemma}} {said}\nThen \\[ 0 \\le 1. \\] \\end{{lemma}}"
        with _uploaded(source.encode(), "paper.tex") as file, suppress(InputError):
            paper = OpenPaper(Source(file))
            step = paper.argument.steps[-1]
            facts = (x for x in step.facts if isinstance(x.location, Comment) == said.startswith("%"))
            premises = (paper.questions.as_premise(step, fact) for fact in facts)
            found.append({text(premise.formula) for premise in premises if premise})
    if len(found) == 2 and all(found) and found[0] != found[1]:
        raise Unfaithful(f"{formula} is {found[0]} in a statement, and {found[1]} in a comment")
    return len(found) == 2 and all(found)
