"""A paper as its author has it: a .tex file, a folder or an archive. And which of its files is the main one."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..errors import InputError, Location, excerpt
from ..files import read_text
from .archives import MAX_MEMBERS, is_archive, unpacked
from .project import DOCUMENTS, SIDE_SUFFIX, PackedProject, Project, named

_PACKED = re.compile(r"\.(?:zip|tgz|tar|(?:tar\.|tex\.)?gz)$", re.IGNORECASE)
_CLASS = re.compile(r"^[^%\n]*?\\document(?:class|style)\b", re.MULTILINE)
_LESSER_CLASS = re.compile(r"^[^%\n]*\\documentclass[^{}]{0,200}\{(?:subfiles|standalone|letter|beamer)\}", re.M)
_BEGIN = re.compile(r"^[^%\n]*?\\begin\s?\{document\}", re.MULTILINE)
_LOADS = re.compile(r"^[^%\n]*?\\(?:input|include)\s?\{([^{}\n]{1,200})\}", re.MULTILINE)
_PDF = b"%PDF-"
_MAX_NAMED = 12  # candidates in a message


def _start(file: Path, size: int = 512) -> bytes:
    with suppress(OSError), file.open("rb") as stream:
        return stream.read(size)
    return b""


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        is_environment = "pyvenv.cfg" in files
        folders[:] = sorted(name for name in folders if not name.startswith(".") and not is_environment)
        yield from (Path(parent, name) for name in sorted(files) if os.path.isfile(Path(parent, name)))


def _holds_claims(file: Path) -> bool:
    sign = {".toml": r"(?m)^\s*(?:\[\[\W*claim|claim\s*=)", ".py": r"(?:import|from)\s+(?:proofcheck|lemmas)\b"}
    return file.suffix in sign and re.search(sign[file.suffix], read_text(file, "replace")) is not None


def is_paper(target: Path) -> bool:
    """A folder is one if it holds TeX and no claim, so that the scripts that come with a paper are never run."""
    if target.is_dir():
        files = [*_files_in(target)]
        return any(file.suffix.lower() in DOCUMENTS for file in files) and not any(map(_holds_claims, files))
    if target.suffix.lower() in DOCUMENTS or _PACKED.search(target.name):
        return True
    start = _start(target, 100_000) if target.is_file() and target.suffix not in (".toml", ".py") else b""
    return is_archive(start[:512]) or start.startswith(_PDF) or _CLASS.search(start.decode("latin-1")) is not None


def project_of(target: Path, main: str | None = None) -> Project:
    start = _start(target) if target.is_file() else b""
    if start.startswith(_PDF):
        raise InputError("this is a PDF; proofcheck needs the TeX source", Location(str(target)))
    if target.is_dir():
        if len(files := [*islice(_files_in(target), MAX_MEMBERS + 1)]) > MAX_MEMBERS:
            raise InputError(f"a folder is limited to {MAX_MEMBERS:,} files; name the main one", Location(str(target)))
        whole: Project = Project(target / "main.tex", target)
        file, notices = _main_file(target, [*filter(whole.holds, files)], whole, main)
        project = Project(file, target)
    elif is_archive(start) or (
        start and _PACKED.search(target.name) and not _CLASS.search(read_text(target, "replace"))
    ):
        if not is_archive(start):
            raise InputError("this is no zip, tarball or gzipped TeX file", Location(str(target)))
        packed = unpacked(target)
        file, notices = _main_file(target, sorted(packed), PackedProject(target / "main.tex", target, packed), main)
        project = PackedProject(file, target, packed)
        project.side_files.append(target.with_name(_PACKED.sub("", target.name) + SIDE_SUFFIX))
    elif main:
        raise InputError("--main is for a folder or an archive", Location(str(target)))
    else:
        return Project(target)
    project.notices += notices
    return project


def _main_file(
    root: Path, files: Sequence[Path], project: Project, wanted: str | None
) -> tuple[Path, list[tuple[Location, str]]]:
    """With a notice, if it was chosen by its name alone."""
    place = Location(str(root))
    hidden = {x for x in files if x.name.startswith(".") or "__MACOSX" in x.parts}
    documents = [file for file in files if file.suffix.lower() in DOCUMENTS and file not in hidden]
    if wanted and len(found := named(wanted, documents, root)) == 1:
        return found[0], []
    texts = {file: project.read(file) for file in documents}
    candidates = [x for x in documents if _CLASS.search(texts[x]) or _BEGIN.search(texts[x])] or documents
    loaded = {Path(name.strip()).name for file in candidates for name in _LOADS.findall(texts[file])}
    listed = {root / name for file in files if file.parent == root for name in _top_level(file, project)}
    for is_likely in (
        lambda file: file in listed,
        lambda file: not _LESSER_CLASS.search(texts[file]),
        lambda file: not {file.name, file.stem} & loaded,
        lambda file: _BEGIN.search(texts[file]) or _LOADS.search(texts[file]),
    ):
        candidates = [*filter(is_likely, candidates)] or candidates
    if not candidates:
        is_pdf = isinstance(project, PackedProject) and not files
        raise InputError("there is no .tex file here" + "; proofcheck needs the TeX source" * is_pdf, place)
    if wanted:
        cause = f"{'several files are' if found else 'no file is'} called {wanted} here"
        raise InputError(f"{cause}; --main could be {_listed(found or candidates, root)}", place)
    if len(candidates) == 1:
        if texts[candidates[0]].startswith(_PDF.decode()):
            raise InputError("this is a PDF; proofcheck needs the TeX source", place)
        return candidates[0], []
    if len(usual := [file for file in candidates if file.name.lower() == "main.tex"]) == 1:
        others = _listed([file for file in candidates if file not in usual], root)
        return usual[0], [(Location(str(usual[0]), 1), f"this is taken as the main file; --main chooses {others}")]
    example = candidates[0].relative_to(root).as_posix()
    raise InputError(f"the main file could be {_listed(candidates, root)}; choose one, as in --main {example}", place)


def _listed(files: Sequence[Path], root: Path) -> str:
    names = [excerpt(file.relative_to(root).as_posix()) for file in files[:_MAX_NAMED]]
    *first, last = names + [f"one of {len(files) - _MAX_NAMED} more"] * (len(files) > _MAX_NAMED)
    return f"{', '.join(first)} or {last}" if first else last


def _top_level(file: Path, project: Project) -> list[str]:
    """The main files, as a submission names them to arXiv."""
    if file.name == "00README.XXX":
        return [words[0] for words in map(str.split, project.read(file).split("\n")) if words[1:] == ["toplevelfile"]]
    if file.name == "00README.json":
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            sources = json.loads(project.read(file))["sources"]
            return [str(source["filename"]) for source in sources if source.get("usage") == "toplevel"]
    return []
