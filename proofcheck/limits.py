"""Limits that the command, the Python interface and the workers share."""

import gc
import os
import sys

DEFAULT_TIMEOUT = 10.0  # seconds for each claim, or each step of a derivation
SHARPEST_TIMEOUT = 30.0  # seconds for one constant
REPLAY_TIMEOUT = 60.0  # seconds for each claim of a certificate
MAX_TIMEOUT = 1e6
RECURSION_LIMIT = 10_000  # the kernel recurses through terms, several calls to a level
GC_THRESHOLD = 500_000  # terms live on in caches, and frequent garbage collections would search them in vain
READING_SECONDS = 10.0  # of processor time, to parse a file or to read one claim with its .tex file
PAPER_SECONDS = 60.0  # likewise, to read a whole paper
MAX_MEMORY = 800 * 10**6  # bytes in one process. Work is stopped here, which leaves a margin below 1 GB

# Numerical libraries read these variables when they are loaded.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS"), "1"
)


def use_one_thread() -> None:
    """In the libraries that are loaded from now on. Not for a process that belongs to the user."""
    os.environ.update(ONE_THREAD)


def prepare_process() -> None:
    """Suit the interpreter to large terms. Not for a process that belongs to the user."""
    use_one_thread()
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    gc.set_threshold(GC_THRESHOLD)
