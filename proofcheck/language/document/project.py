"""Which files a document may load. Reports quote them, so they cannot be just any files."""

import os
from collections.abc import Sequence
from pathlib import Path

_SUFFIXES = (".tex", ".ltx", ".sty", ".def")


class Project:
    """The folder of the main file, or the working directory if that holds it."""

    def __init__(self, main: Path) -> None:
        self.folder = main.parent
        self._real_folder, working = _real(self.folder), _real(Path())
        holds_paper = self._real_folder.is_relative_to(working) and working != working.parent
        self._root = working if holds_paper else self._real_folder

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
        return real.suffix.lower() in _SUFFIXES and (self.holds(path) or is_shared) and os.path.isfile(real)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
