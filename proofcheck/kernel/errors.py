"""Why the kernel refuses something."""


class KernelError(Exception):
    """A rule does not apply, or a certificate does not prove its statement."""


class SortError(KernelError):
    """An operation was given arguments of the wrong sort, such as a vector for a number."""


class LimitError(KernelError):
    """A term is too deep, or too large to expand."""
