"""Which files a document may load. Reports quote them, so they cannot be just any files."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import InputError, Location
from ..files import decoded, read_text

DOCUMENTS = (".tex", ".ltx")
SUFFIXES = (*DOCUMENTS, ".sty", ".def")
SIDE_SUFFIX = ".proofcheck"  # of the file of comments beside a paper


class Project:
    """The folder that was named, or else that of the main file. Or the working directory, if that holds it."""

    def __init__(self, main: Path, root: Path | None = None) -> None:
        self.main, self.folder = main, main.parent
        self.side_files = [main.parent / (main.stem + SIDE_SUFFIX)]  # which need not exist
        self.notices: list[tuple[Location, str]] = []
        self._real_folder, working = _real(self.folder), _real(Path())
        holds_paper = self._real_folder.is_relative_to(working) and working != working.parent
        self._root = working if holds_paper else _real(root or self.folder)

    def read(self, path: Path) -> str:
        return read_text(path, errors="replace")

    def has_side_file(self, path: Path) -> bool:
        """Its lines are quoted too, so it cannot be a link to just any file."""
        return os.path.isfile(path) and _real(path).suffix == SIDE_SUFFIX

    def holds(self, path: Path) -> bool:
        return _real(path).is_relative_to(self._root)

    def find(self, names: Sequence[str], imported: Sequence[Path], beside: Path) -> Path | None:
        r"""As TeX would, in the folders of \import and then in that of the main file. Else nearby, or further up."""
        steps = len(self._real_folder.parents)
        above = [self.folder.joinpath(*[".."] * count) for count in range(1, steps + 1)]
        for folder in (*reversed(imported), self.folder, beside, *above):
            for name in names:
                if name.isprintable() and not Path(name).is_absolute() and self._may_load(folder / name):
                    return self._tidied(folder / name)
        return None

    def _tidied(self, path: Path) -> Path:
        """Without needless `..`."""
        short = Path(os.path.normpath(self.folder / os.path.relpath(_real(path), self._real_folder)))
        return short if ".." in path.parts and _real(short) == _real(path) else path

    def _may_load(self, path: Path) -> bool:
        real = _real(path)
        # Papers share macros through the folder above. No link may lead there.
        named = Path(os.path.normpath(self._real_folder / os.path.relpath(path, self.folder)))
        is_shared = real == named and real.is_relative_to(self._real_folder.parent)
        return real.suffix.lower() in SUFFIXES and (self.holds(path) or is_shared) and os.path.isfile(real)


class PackedProject(Project):
    """An archive. It loads nothing from the disk."""

    def __init__(self, main: Path, archive: Path, files: Mapping[Path, bytes]) -> None:
        super().__init__(main)
        self._archive, self._files = archive, files

    def read(self, path: Path) -> str:
        return decoded(self._files[path], path, "replace") if path in self._files else super().read(path)

    def has_side_file(self, path: Path) -> bool:
        return path in self._files or super().has_side_file(path)

    def holds(self, path: Path) -> bool:
        return True

    def _tidied(self, path: Path) -> Path:
        inside = path.relative_to(self._archive) if path.is_relative_to(self._archive) else ".."
        return self._archive / os.path.normpath(inside)

    def _may_load(self, path: Path) -> bool:
        return path.suffix.lower() in SUFFIXES and self._tidied(path) in self._files


def named(name: str, files: Sequence[Path], folder: Path) -> list[Path]:
    """Those that a user may mean: by a path from here, by one from the folder, or by the end of a path."""
    wanted, files = Path(name), [*dict.fromkeys(files)]
    ending = [file for file in files if file.name == wanted.name]
    return (
        [file for file in ending if _real(file) == _real(wanted)]
        or [file for file in ending if file == folder / wanted]
        or [file for file in ending if file.parts[-len(wanted.parts) :] == wanted.parts]
    )


def loaded_file(name: str, files: Sequence[Path]) -> Path:
    """Among those of a paper, the first of which is the main one."""
    matches = named(name, files, files[0].parent) if name.isprintable() else []
    if len(matches) != 1:
        raise InputError(f"the paper loads {'several files' if matches else 'no file'} called {name}")
    return matches[0]


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
