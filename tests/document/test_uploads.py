"""Papers in archives and folders, and hostile archives."""

import gzip
import io
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest

from proofcheck import InputError
from proofcheck.language.document import archives
from proofcheck.language.document.reading import read_outline
from proofcheck.language.document.uploads import is_paper, project_of


def paper(body="", kind="article"):
    return f"\\documentclass{{{kind}}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


FILES = {"src/paper.tex": paper(r"\input{../parts/a}"), "parts/a.tex": r"\[ a = b \]", "plot.py": "raise SystemExit"}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def zipped(files, name="p.zip", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name, "w", method) as archive:
        for member, text in files.items():
            archive.writestr(member, text)
    return Path(name)


def tarred(files, name="2301.00001v2", **fields):
    with tarfile.open(name, "w:gz") as archive:
        for member, text in files.items():
            entry = tarfile.TarInfo(member)
            for key, value in {"size": len(text), **fields}.items():
                setattr(entry, key, value)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return Path(name)


def folder(files, name="p"):
    for member, text in files.items():
        Path(name, member).parent.mkdir(parents=True, exist_ok=True)
        Path(name, member).write_text(text)
    return Path(name)


def written(content, name="upload"):
    Path(name).write_bytes(content)
    return Path(name)


@pytest.mark.parametrize("pack", [zipped, tarred, folder])
def test_files_are_named_as_if_in_a_folder(pack):
    target = pack(FILES)
    before = sorted(Path().rglob("*"))
    assert is_paper(target)
    assert read_outline(project_of(target)).files == (target / "src/paper.tex", target / "parts/a.tex")
    assert sorted(Path().rglob("*")) == before


def test_one_gzipped_file():
    target = written(gzip.compress(paper(r"\[ a = b \]").encode()), "2301.00001")
    assert [str(item.location) for item in read_outline(project_of(target)).items] == ["2301.00001/main.tex:3"]


def test_a_folder_with_claims_is_no_paper():
    assert not is_paper(folder(FILES | {"claims.toml": "[[claim]]"}))


@pytest.mark.parametrize(
    "others",
    [
        {"b.tex": paper(kind="standalone"), "c.tex": "% " + paper().partition("\n")[0]},
        {"b.tex": paper(), "00README.XXX": "a.tex toplevelfile"},
        {"b.tex": paper(), "00README.json": '{"sources": [{"filename": "a.tex", "usage": "toplevel"}]}'},
        {"a.tex": r"\input{head} \begin{document}", "head.tex": r"\documentclass{article}"},
        {"__MACOSX/a.tex": paper(), "._b.tex": paper()},
    ],
)
def test_the_main_file_is_found(others):
    assert project_of(zipped({"a.tex": paper()} | others)).main.name == "a.tex"


def test_an_ambiguous_choice():
    target = zipped({"a.tex": paper(), "old/b.tex": paper()})
    with pytest.raises(InputError, match=r"could be a\.tex or old/b\.tex; choose one, as in --main a\.tex"):
        project_of(target)
    assert project_of(target, "b.tex").main == target / "old/b.tex"
    [(_, notice)] = project_of(zipped({"main.tex": paper(), "reply.tex": paper()})).notices
    assert "--main chooses reply.tex" in notice


def test_an_archive_loads_nothing_from_the_disk():
    secret = written(rb"\[ s = t \]", "secret.tex").resolve()
    body = rf"\input{{../secret}} \input{{{secret}}} \import{{{secret.parent}/}}{{secret}} \input{{main}}"
    outline = read_outline(project_of(zipped({"main.tex": paper(body)})))
    assert (len(outline.files), len(outline.notices)) == (1, 4)


def zip_with_link():
    entry = zipfile.ZipInfo("main.tex")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({entry: "../secret.tex"})


def tar_with_bad_header():
    content = gzip.decompress(tarred({"main.tex": paper(), "a.tex": ""}).read_bytes())
    return written(content.replace(b"a.tex", b"b.tex"))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"../main.tex": ""}), "lies outside"),
        (lambda: zipped({"..\\main.tex": ""}), "lies outside"),
        (lambda: zipped({"C:/main.tex": ""}), "lies outside"),
        (lambda: tarred({"/main.tex": ""}), "lies outside"),
        (zip_with_link, "is a link"),
        (lambda: tarred({"main.tex": ""}, type=tarfile.SYMTYPE, linkname="../secret.tex"), "is a link"),
        (lambda: tarred({"main.tex": ""}, type=tarfile.LNKTYPE, linkname="secret.tex"), "is a link"),
        (lambda: tarred({"main.tex": ""}, type=tarfile.FIFOTYPE), "no ordinary file"),
        (lambda: tarred({"a" * 20_000: ""}), "a header"),
        (lambda: zipped({"main.tex": ""}, method=zipfile.ZIP_BZIP2), "another method"),
        (lambda: zipped({f"{n}.png": "" for n in range(11)}), "limited to 10 files"),
        (lambda: zipped({"a.tex": " " * 60_000, "b.tex": " " * 60_000}), "TeX files of an archive are limited"),
        (lambda: written(gzip.compress(b" " * 200_000)), "TeX files of an archive are limited"),
        (lambda: tarred({"a.png": " " * 300_000, "main.tex": ""}), "a tarball is limited"),
        (lambda: written(zipped(FILES).read_bytes()[:-30]), "damaged"),
        (lambda: written(tarred(FILES).read_bytes()[:-60]), "damaged"),
        (tar_with_bad_header, "damaged"),
        (lambda: written(b"<html>", "p.zip"), "no zip"),
        (lambda: written(b"%PDF-1.5"), "needs the TeX source"),
        (lambda: zipped({"paper.pdf": ""}), "no .tex file"),
    ],
)
def test_refusals(make, cause, monkeypatch):
    for limit, value in {"MAX_MEMBERS": 10, "MAX_TEXT": 100_000, "MAX_UNPACKED": 200_000}.items():
        monkeypatch.setattr(archives, limit, value)
    target = make()
    with pytest.raises(InputError, match=rf"^{target}: .*{cause}"):
        project_of(target)
