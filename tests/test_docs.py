"""Every example in the README and the manual runs, and gives what it shows."""

import json
import re
import shlex
import shutil
import sys
import zipfile
from functools import cache
from pathlib import Path

import pytest

from proofcheck import check_all
from proofcheck.cli import main
from proofcheck.kernel.printing import KINDS
from proofcheck.language.binders import BINDING
from proofcheck.language.operations import ASYMPTOTICS, BY_NAME, FUNCTIONS
from proofcheck.library.source import sources

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]

# Commands that install, or take minutes.
NOT_RUN = {
    "pip install .",
    "pip install '.[fuzz]'",
    "python -m stress.fuzzing latex --seconds 600",
    "pipx install git+URL",
    "proofcheck check lemmas",
    "proofcheck check lemmas --only theorem_3_14_norm",
    "python -m lemmas simulate",
}
# Commands that end with status 1, since examples/paper.tex has a slip.
FIND_THE_SLIP = {"proofcheck check paper.zip --html paper.html", "proofcheck check paper.tex --html paper.html"}
# The blocks of a page and language, or single commands, that another test file runs.
RUN_ELSEWHERE = {
    ("docs/paper.md", "python"): "test_paper_docs.py",
    ("docs/results.md", "text"): "test_paper_docs.py",
    "python -m lemmas results": "test_paper_docs.py",
    ("docs/figures.md", "sh"): "test_benchmarks.py",
    ("docs/stress.md", "sh"): "test_stress.py",
}
EXAMPLES = {
    "adam": ["refuted", "proved", "proved"],
    "appendix": ["proved", "proved", "refuted", "proved"],
}


def read(file):
    return (ROOT / file).read_text(encoding="utf-8")


def fenced(page):
    return re.findall(r"^ *```(\w*)\n(.*?)^ *```", read(page), re.M | re.S)


def blocks(page, language):
    return [block for found, block in fenced(page) if found == language]


@cache
def example_results(name):
    return check_all(ROOT / f"examples/{name}.toml", timeout=20)


def is_from_an_example(block, suffix):
    return any(block in read(path) for path in ROOT.glob(f"examples/*.{suffix}"))


def is_saved(block):
    """A paper, or a file of comments, whose first line names it is saved for the commands that follow."""
    if named := re.match(r"[%#] (\w+\.(?:tex|proofcheck))\n", block):
        Path(named[1]).write_text(block)
    return bool(named)


def without_figures(output):
    """Times vary, and any counterexample will do."""
    return re.sub(r" +[\d.]+ s$|(?<=^    at ).*|(?<=^    sides ).*", "", output, flags=re.M)


class Page:
    """Runs the blocks of one page, in a folder that holds the examples. It has a method for each language."""

    def __init__(self, name, capsys):
        self.name, self.capsys = name, capsys

    def command(self, line):
        program, *arguments = shlex.split(line, comments=True)
        assert program == "proofcheck", f"nothing runs `{line}`"
        return main(arguments), self.capsys.readouterr().out

    def toml(self, block):
        if is_from_an_example(block, "toml"):
            return
        file = Path(block.split()[1] if block.startswith("#") else "manual.toml")
        file.write_text(block)
        if "constant =" in block:
            assert json.loads(self.command(f"proofcheck sharpest {file} --json")[1])["claims"][0]["holds_at"] == "1/4"
        elif not any(file.name in session for session in blocks(self.name, "console")):
            assert [str(result) for result in check_all(file, timeout=20, jobs=1) if not result] == []

    def console(self, block):
        for line, _, shown in (part.partition("\n") for part in block.split("$ ")[1:]):
            assert without_figures(self.command(line)[1]) == without_figures(shown)

    def sh(self, block):
        for line in (line.partition(" #")[0].strip() for line in block.splitlines()):
            if line not in NOT_RUN and line not in RUN_ELSEWHERE:
                status, output = self.command(line)
                assert status == (line in FIND_THE_SLIP), output

    def yaml(self, block):
        """The commands of a CI job, or that of a pre-commit hook."""
        lines = re.findall(r"- run: (.*)", block)
        for name, arguments in re.findall(r"- id: (.*)\n +args: \[(.*)\]", block):
            [entry] = re.findall(rf"(?s)- id: {name}\n.*?entry: ([^\n]*)", read(".pre-commit-hooks.yaml"))
            lines.append(f"{entry} {arguments}")
        assert lines
        self.sh("\n".join(lines))

    def python(self, block):
        """The blocks of a page are one program."""
        if block == (program := blocks(self.name, "python"))[-1]:
            (file := Path(f"manual_{Path(self.name).stem.replace('-', '_')}.py")).write_text("\n".join(program))
            assert [str(result) for result in check_all(file, timeout=20, jobs=1) if not result] == []

    def latex(self, block):
        assert is_saved(block) or is_from_an_example(block, "tex")

    def text(self, block):
        patterns = {line for path in ROOT.glob("stress/patterns/*.txt") for line in read(path).splitlines()}
        if is_saved(block) or patterns.issuperset(block.splitlines()):
            return
        assert block in "\n".join(map(str, example_results("appendix"))).replace(f"{ROOT}/", "")


@pytest.mark.parametrize("name", [page for page in PAGES if fenced(page)])
def test_every_block_runs(name, tmp_path, monkeypatch, capsys):
    for folder in (tmp_path, tmp_path / "examples"):
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile("paper.zip", "w") as archive:
        archive.write("paper.tex")
    monkeypatch.setattr(sys, "path", [*sys.path])
    page = Page(name, capsys)
    for language, block in fenced(name):
        if (name, language) not in RUN_ELSEWHERE:
            assert hasattr(Page, language), f"nothing runs this:\n{block}"
            getattr(page, language)(block)


def test_the_exceptions_are_current():
    manual = "\n".join(map(read, PAGES))
    assert [line for line in NOT_RUN | FIND_THE_SLIP if line not in manual] == []
    assert [file for file in RUN_ELSEWHERE.values() if not (ROOT / "tests" / file).exists()] == []


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_links_lead_to_files_and_headings(page):
    text = re.sub(r"(?s)```.*?```|`.*?`", "", read(page))
    for file, anchor in re.findall(r"\]\(([^#):]*)(?:#([^)]+))?\)", text):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.toml")), ids=lambda path: path.stem)
def test_shipped_examples(path):
    verdicts = [result.verdict for result in example_results(path.stem)]
    assert verdicts
    assert verdicts == EXAMPLES.get(path.stem, ["proved"] * len(verdicts))


def test_the_vocabulary_is_complete():
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", read("docs/claim-files.md")))))
    kinds = {kind.removesuffix("_seq") for kind in KINDS}
    internal = {"field", "subfield", "norm_1", "norm_oo"}
    assert {*kinds, *FUNCTIONS, *BY_NAME, *BINDING, *ASYMPTOTICS} - internal - words == set()


def test_the_stock_lemmas_are_stated_as_in_their_rows():
    for row in sources("*_stock.toml"):
        given = ", ".join(f"`{text}`" for text in row.keys.get("given", ()) if not text.startswith("integrable("))
        assert f"| `{row.name}` | {given} | `{row.keys['show']}` |" in read("docs/library.md")
