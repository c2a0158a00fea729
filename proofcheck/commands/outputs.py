"""What the subcommands share: where their results go, and their exit status."""

import argparse
import os
import sys
from pathlib import Path

from ..language.errors import InputError
from ..report.safe import printable

BAD_INPUT, UNDECIDED = 2, 3

_SUFFIXES = {"html": (".html", ".htm"), "sarif": (".sarif", ".json"), "output": (".toml",)}


def check_names(options: argparse.Namespace) -> None:
    """So that a forgotten name cannot make an option overwrite an input."""
    for flag, suffixes in _SUFFIXES.items():
        file = getattr(options, flag, None)
        if file and (file.suffix.lower() not in suffixes or not file.parent.is_dir()):
            article = "an" if flag == "html" else "a"
            raise InputError(f"--{flag} takes the name of {article} {suffixes[0]} file in a folder that exists")


def cache(options: argparse.Namespace) -> Path | None:
    return None if options.no_cache else Path(os.environ.get("PROOFCHECK_CACHE") or ".proofcheck_cache")


def has_colour() -> bool:
    from ..report.terminal import is_terminal

    return is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")


def status(found: int, options: argparse.Namespace) -> int:
    return 0 if found == UNDECIDED and options.fail_on == "suspect" else found


def complain(error: InputError | OSError) -> None:
    for each in error.errors if isinstance(error, InputError) else [error]:
        print(f"proofcheck: error: {printable(str(each))}", file=sys.stderr)
