"""The `proofcheck` command."""

import io
import re
import sys
from collections.abc import Sequence
from contextlib import suppress

from .commands.outputs import BAD_INPUT, complain
from .commands.parser import parser
from .interrupts import INTERRUPTED
from .language.errors import InputError
from .limits import prepare_process
from .watchdog import watched

BROKEN_PIPE = 141

_NEGATED = re.compile(r"-(?!-).*[<>=≤≥≠\\]")


def main(arguments: Sequence[str] | None = None) -> int:
    # A leading space keeps a statement such as -1<x from being taken for an option.
    words = sys.argv[1:] if arguments is None else arguments
    options = parser().parse_args([" " + word if _NEGATED.match(word) else word for word in words])
    options.words = words
    prepare_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with watched():
            status = int(options.command(options))
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return BROKEN_PIPE
    except (InputError, OSError) as error:
        with suppress(OSError):
            complain(error)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
