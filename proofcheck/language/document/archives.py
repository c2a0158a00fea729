"""The TeX files in a zip or a tarball. They are read into memory, so an archive can write nothing anywhere."""

import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any

from ...limits import READING_SECONDS
from ...watchdog import watched
from ..errors import InputError, Location, excerpt, located
from .project import SIDE_SUFFIX, SUFFIXES

MAX_MEMBERS = 20_000
MAX_NAME, MAX_DEPTH = 1_000, 20  # characters, and folders
MAX_UNPACKED = 500 * 10**6  # bytes of a tarball, whose figures must be unpacked to get past them
MAX_TEXT = 50 * 10**6  # bytes in all TeX files

_MAX_LIST = 5 * 10**6  # bytes in the list of a zip's members
_MAX_HEADER = 8_192  # bytes in an extended header of a tarball
_ZIP, _GZIP = b"PK", b"\x1f\x8b"
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, ValueError, OverflowError, LookupError)

Member = tuple[str, Callable[[], IO[bytes] | None] | None]  # a name, and how to open it if it is a file


def is_archive(start: bytes) -> bool:
    """By its first 512 bytes, as arXiv's downloads have no suffix."""
    return start.startswith((_ZIP, _GZIP)) or _is_tar(start)


def _is_tar(start: bytes) -> bool:
    with suppress(tarfile.HeaderError):
        return bool(tarfile.TarInfo.frombuf(start, "utf-8", "replace"))
    return False


class _Bounded:
    """The libraries read as much at once, and skip as far, as a header tells them to."""

    def __init__(self, file: IO[bytes] | gzip.GzipFile, piece: int, whole: float) -> None:
        self._file, self._piece, self._whole = file, piece, whole
        self.tell, self.seekable = file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > self._piece:
            raise InputError(f"a header or a list of files in an archive is limited to {self._piece:,} bytes")
        return self._file.read(self._piece if size < 0 else size)

    def seek(self, offset: int, whence: int = 0) -> int:
        if offset > self._whole:
            raise InputError(f"a tarball is limited to {MAX_UNPACKED // 10**6} MB, unpacked")
        return self._file.seek(offset, whence)


def _refusal(name: str, cause: str) -> InputError:
    return InputError(f"the archive is refused, as `{excerpt(name)}` {cause}")


def _zip_members(file: IO[bytes]) -> Iterator[Member]:
    bounded: Any = _Bounded(file, _MAX_LIST, float("inf"))
    with zipfile.ZipFile(bounded) as archive:
        for entry in archive.infolist():
            if stat.S_ISLNK(entry.external_attr >> 16):
                raise _refusal(entry.filename, "is a link")
            # The other methods unpack without a bound on memory.
            if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise _refusal(entry.filename, "is encrypted, or packed by another method than deflate")
            yield entry.filename, None if entry.is_dir() else partial(archive.open, entry)


def _tar_members(file: IO[bytes] | gzip.GzipFile) -> Iterator[Member]:
    bounded: Any = _Bounded(file, _MAX_HEADER, MAX_UNPACKED)
    with tarfile.open(fileobj=bounded, mode="r:", errors="replace") as archive:
        for entry in archive:
            if entry.issparse() or entry.size < 0 or not (entry.isfile() or entry.isdir()):
                raise _refusal(entry.name, "is a link" if entry.issym() or entry.islnk() else "is no ordinary file")
            yield entry.name, None if entry.isdir() else partial(archive.extractfile, entry)
        # A damaged header ends the loop as if the archive did, and a paper would silently lose files.
        bounded.seek(archive.offset)
        if bounded.read(tarfile.BLOCKSIZE).strip(b"\0"):
            raise tarfile.ReadError("bad header")


def _members(file: IO[bytes]) -> Iterator[Member]:
    start = file.read(2)
    file.seek(0)
    if start == _ZIP and zipfile.is_zipfile(file):
        return _zip_members(file)
    file.seek(0)
    plain: Any = gzip.GzipFile(fileobj=file) if start == _GZIP else file
    is_tar = _is_tar(plain.read(tarfile.BLOCKSIZE))
    plain.seek(0)
    if not is_tar and start != _GZIP:
        raise zipfile.BadZipFile("it has no list of files")
    return _tar_members(plain) if is_tar else iter([("main.tex", lambda: plain)])


def _inside(name: str) -> PurePosixPath:
    path = PurePosixPath(name.replace("\\", "/"))
    if len(name) > MAX_NAME or len(path.parts) > MAX_DEPTH:
        raise _refusal(name, f"has more than {MAX_NAME} characters or {MAX_DEPTH} parts")
    if PureWindowsPath(name).anchor or ".." in path.parts:
        raise _refusal(name, "lies outside it")
    return path


def _is_wanted(name: PurePosixPath) -> bool:
    return name.suffix.lower() in (*SUFFIXES, SIDE_SUFFIX) or name.name.startswith("00README")


def _content(file: IO[bytes] | None, room: int) -> bytes:
    content = io.BytesIO()
    while file and (piece := file.read(_MAX_HEADER)):
        if content.write(piece) and content.tell() > room:
            raise InputError(f"the TeX files of an archive are limited to {MAX_TEXT // 10**6} MB, unpacked")
    return content.getvalue()


def unpacked(archive: Path) -> dict[Path, bytes]:
    """Each file as if the archive were a folder. One that is only gzipped is called main.tex."""
    files: dict[Path, bytes] = {}
    room = MAX_TEXT
    with located(Location(str(archive))), watched(READING_SECONDS), archive.open("rb") as file:
        try:
            for count, (name, opened) in enumerate(_members(file), 1):
                if count > MAX_MEMBERS:
                    raise InputError(f"an archive is limited to {MAX_MEMBERS:,} files")
                if _is_wanted(path := _inside(name)) and opened:
                    files[archive / path] = content = _content(opened(), room)
                    room -= len(content)
        except InputError:
            raise
        except (*_DAMAGE, NotImplementedError) as error:
            raise InputError(f"the archive is damaged or incomplete: {excerpt(str(error))}") from None
    return files
