"""Finding the claims in claim files, Python files, folders and importable packages."""

import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from fnmatch import fnmatchcase
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from .claim_file import read_claim_file
from .errors import Errors, InputError, Location, is_users_code, suggestion
from .files import read_text
from .problem import CLAIMS_OF_MODULE, Problem

_NOT_CLAIMS = re.compile(r"(__main__|setup|conftest|test_.*)\.py|pyproject\.toml")

T = TypeVar("T")


def load(targets: Sequence[str | Path]) -> list[Problem]:
    """The claims of all targets, each once. Python files are run; claim files never run anything."""
    found: dict[Path, list[Problem]] = {}
    errors = Errors()
    for target in targets:
        with errors.noting():
            path = Path(target) if Path(target).exists() else _installed(str(target))
            files = {file.resolve(): file for file in (_files_in(path) if path.is_dir() else [path])}
            for real, file in files.items():
                if real not in found:
                    with errors.noting():
                        found[real] = _python_claims(file) if file.suffix == ".py" else read_claim_file(file)
            if all(found.get(real) == [] for real in files):
                raise InputError("there is no claim here", Location(str(target)))
    errors.raise_all()
    return [problem for problems in found.values() for problem in problems]


def select(problems: list[Problem], patterns: Sequence[str] | None) -> list[Problem]:
    """The claims whose names match any of the glob patterns; all, if there are none."""
    names = [problem.name for problem in problems]
    chosen = set() if patterns else set(names)
    for pattern in patterns or ():
        matches = [name for name in names if name == pattern or fnmatchcase(name, pattern)]
        if not matches:
            raise InputError(f"no claim is called {pattern!r}{suggestion(pattern, names)}")
        chosen.update(matches)
    return [problem for problem in problems if problem.name in chosen]


def _installed(name: str) -> Path:
    spec = None
    if all(part.isidentifier() for part in name.split(".")) and not name.endswith((".toml", ".py")):
        spec = _running(Path(name), lambda: find_spec(name.partition(".")[0]) and find_spec(name))
    if spec and spec.submodule_search_locations:
        return Path(next(iter(spec.submodule_search_locations)))
    if spec and spec.origin and spec.origin.endswith(".py"):
        return Path(spec.origin)
    raise InputError("there is no such file, folder or package", Location(name))


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or _NOT_CLAIMS.fullmatch(path.name):
            continue
        if path.is_dir():
            if not path.is_symlink() and not (path / "pyvenv.cfg").exists():
                yield from _files_in(path)
        elif path.suffix == ".py" or (path.suffix == ".toml" and "claim" in read_text(path).lower()):
            yield path


def _python_claims(file: Path) -> list[Problem]:
    module = _running(file, lambda: _import(file.resolve()))
    return [claim.problem for claim in getattr(module, CLAIMS_OF_MODULE, ())]


def _import(file: Path) -> ModuleType:
    """Under the name that its neighbours import it by, so that they all share its claims."""
    root, parts = file.parent, [] if file.stem == "__init__" else [file.stem]
    while (root / "__init__.py").exists() and root != root.parent:
        root, parts = root.parent, [root.name, *parts]
    if str(root) not in sys.path:
        sys.path.append(str(root))
    if all("." not in part for part in parts):
        top = find_spec(parts[0])
        origin = Path(top.origin).resolve() if top and top.origin else None
        if origin and root / parts[0] in (origin.parent, origin.with_suffix("")):
            return import_module(".".join(parts))
    return _import_apart(file, root, parts)


def _import_apart(file: Path, root: Path, parts: list[str]) -> ModuleType:
    """For a file or package whose name another module has, such as `random.py`."""
    top = root / parts[0] / "__init__.py" if file.parent != root else file
    alias = "claims_" + re.sub(r"\W", "_", str(top))
    if alias not in sys.modules and (spec := spec_from_file_location(alias, top)) and spec.loader:
        sys.modules[alias] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[alias])
    return import_module(".".join([alias, *parts[1:]]))


def _running(file: Path, action: Callable[[], T]) -> T:
    """Run the user's code. Whatever goes wrong in it is bad input, at the line where it does."""
    try:
        with redirect_stdout(sys.stderr):
            return action()
    except SyntaxError as error:
        raise InputError(error.msg, Location(error.filename or str(file), error.lineno)) from None
    except (Exception, SystemExit) as error:
        if isinstance(error, InputError) and error.location:
            raise
        frames = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if is_users_code(frame)]
        place = Location(frames[-1][0].f_code.co_filename, frames[-1][1]) if frames else Location(str(file))
        raise InputError(_explained(error), place) from None


def _explained(error: BaseException) -> str:
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if "truth value of Relational" in cause:
        cause += "; in Python write And(0 < x, x < 1) or (0 < x) & (x < 1), not a chain, `and`, `or` or `not`"
    return cause
