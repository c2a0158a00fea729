"""Norms other than the Euclidean one, vectors given by their coordinates, and the entropy."""
