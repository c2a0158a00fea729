"""Applying a lemma: a row of the library, a cited claim, or a given about all values."""
