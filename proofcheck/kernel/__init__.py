"""The trusted core: only code in this package can establish a verdict."""
