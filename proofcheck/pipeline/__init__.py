"""From claims to results: the searches, the worker processes that run them, and the kernel's last word."""
