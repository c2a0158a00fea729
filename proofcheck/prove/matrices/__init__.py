"""Matrices: rewriting words, the semidefinite order at the vectors present, and sums over an eigenbasis."""
