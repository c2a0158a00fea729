"""Limits that the command, the Python interface and the workers share."""

DEFAULT_TIMEOUT = 10.0  # seconds for each claim, or each step of a derivation
SHARPEST_TIMEOUT = 30.0  # seconds for one constant
RECURSION_LIMIT = 10_000  # the kernel recurses through terms, several calls to a level
GC_THRESHOLD = 50_000  # terms live on in caches, and frequent garbage collections would search them in vain
