"""Which files a paper loads."""

from pathlib import Path

import pytest
from outlines import shown

from proofcheck.language.document.reading import read_outline


@pytest.fixture
def read(tmp_path, monkeypatch):
    def write_and_read(files, main, working="."):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        monkeypatch.chdir(tmp_path / working)
        return read_outline(Path(main))

    return write_and_read


def test_an_imported_file_finds_its_neighbours_first(read):
    files = {
        "main.tex": r"\import{a/}{part} \input{x}",
        "a/part.tex": r"\input{x} \subimport{b/}{part} \input y",
        "a/b/part.tex": r"\input{x}",
        **{"x.tex": "$root$", "a/x.tex": "$a$", "a/b/x.tex": "$b$", "y.tex": "$y$"},
    }
    assert shown(read(files, "main.tex").items) == "$a$ $b$ $y$ $root$"


@pytest.mark.parametrize(("main", "working"), [("paper/main.tex", "."), ("main.tex", "paper")])
def test_shared_macros_and_paths_from_the_root(read, main, working):
    files = {
        "macros.tex": r"\def\m{a} \newtheorem{t}{Lemma}",
        "paper/main.tex": r"\input{../macros} \usepackage{own} \begin{document} \input{paper/part}",
        "paper/own.sty": r"\iftrue \def\n{b} \def\section{\@startsection}",
        "paper/part.tex": r"\section{} \begin{t} $\m\n$ \end{t}",
    }
    found = read(files, main, working)
    assert (shown(found.items), found.notices) == ("H1() result<Lemma 1>($ab$)", ())
    assert Path(found.items[1].location.file) == Path(main).with_name("part.tex")


def test_no_text_comes_from_outside_the_project(read, tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/b/link.tex").symlink_to(tmp_path / "a/linked.tex")
    names = ("../near", "../../far", "link", "notes.txt", tmp_path / "a/b/absolute")
    files = dict.fromkeys(("a/near.tex", "far.tex", "a/linked.tex", "a/b/notes.txt", "a/b/absolute.tex"), r"x \[ x \]")
    main = r"\begin{document}" + "".join(f"\\input{{{name}}}\n" for name in names)
    found = read(files | {"a/b/main.tex": main}, "main.tex", "a/b")
    assert (found.items, [str(file) for file in found.files]) == ((), ["main.tex", "../near.tex"])
    assert [place.line for place, _ in found.notices] == [1, 2, 3, 4, 5]


def test_missing_files_and_cycles_are_no_error(read):
    text = r"\usepackage{gone} \input{macros} \begin{figure}\input{plot}\end{figure} \input{main} $a$"
    found = read({"main.tex": text}, "main.tex")
    assert shown(found.items) == "aside<Figure>() $a$"
    assert [notice.split()[0] for _, notice in found.notices] == ["`macros`", "main.tex"]


def test_a_subfile_ends_only_itself(read):
    part = r"\documentclass[main]{subfiles} \begin{document} $a$ \end{document} $b$"
    files = {"main.tex": r"\begin{document} $z$ \subfile{part} $c$ \input{end} $d$", "part.tex": part}
    assert shown(read(files | {"end.tex": r"\end{document}"}, "main.tex").items) == "$z$ $a$ $c$"
