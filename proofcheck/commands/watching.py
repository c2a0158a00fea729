"""`check --watch`. Each run has a process of its own, which imports Python claims afresh and frees its memory."""

import argparse
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import watchfiles

from ..interrupts import interrupts_raised
from ..language.document.project import SIDE_SUFFIX, SUFFIXES
from ..language.errors import InputError
from ..report.terminal import is_terminal
from . import outputs, papers

_TICK = 200  # milliseconds between two looks at the run
_GRACE = 5  # seconds for a run to keep its proofs and end


def _folders(targets: list[Path]) -> set[Path]:
    """The working directory too, if it holds a target: files may be loaded from all of it."""
    here = Path.cwd()
    own = {target if target.is_dir() else target.parent for target in targets}
    is_project = here not in (Path.home(), *Path.home().parents)
    return {here if is_project and folder.is_relative_to(here) else folder for folder in own}


@contextmanager
def _running(command: list[str]) -> Iterator[subprocess.Popen[bytes]]:
    if is_terminal(sys.stdout):
        print("\x1b[H\x1b[2J", end="", flush=True)
    with subprocess.Popen(command) as run:
        try:
            yield run
        finally:
            run.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
            try:
                run.wait(_GRACE)
            except subprocess.TimeoutExpired:
                run.kill()


def watch(options: argparse.Namespace) -> int:
    """A change ends the run that is under way. Only Ctrl-C ends the watch."""
    outputs.check_names(options)
    if missing := [target for target in options.targets if not Path(target).exists()]:
        raise InputError(f"--watch takes files and folders, and there is no {missing[0]}")
    named = [Path(target).resolve() for target in (*options.targets, options.corrections) if target]
    suffixes = (*SUFFIXES, SIDE_SUFFIX, *(() if papers.are_named(options) else (".toml", ".py")))
    is_source = watchfiles.DefaultFilter()

    def matters(change: watchfiles.Change, name: str) -> bool:
        is_named = Path(name) in named and not Path(name).is_dir()
        return is_named or (name.lower().endswith(suffixes) and is_source(change, Path(name).name))

    words = [word for word in options.words if len(word) < 3 or not "--watch".startswith(word)]
    changes = watchfiles.watch(
        *_folders(named), watch_filter=matters, rust_timeout=_TICK, yield_on_timeout=True, ignore_permission_denied=True
    )
    with interrupts_raised():
        next(changes)  # from here on no change is missed
        while True:
            with _running([sys.executable, "-P", "-m", "proofcheck", *words]) as run:
                is_told = False
                while not next(changes):
                    if not is_told and (is_told := run.poll() is not None):
                        print("watching for changes; Ctrl-C ends it", file=sys.stderr, flush=True)
