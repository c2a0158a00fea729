"""The command's process. It deals with Ctrl-C and closed streams before it loads anything."""

import os
import sys

from .interrupts import exit_on_interrupt


def _open_closed_streams() -> None:
    """A pipe to a worker would otherwise get the descriptor, and with it all that is printed."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
            os.set_inheritable(getattr(sys, name).fileno(), True)


def _drop_unwritable_output() -> None:
    """Python would try again as it exits, and print the error."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def run() -> int:
    exit_on_interrupt()
    _open_closed_streams()
    from .cli import main

    try:
        return main()
    finally:
        _drop_unwritable_output()


if __name__ == "__main__":
    raise SystemExit(run())
