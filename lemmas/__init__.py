"""The appendices of W. Ou and X. Wang, "Revisiting AdaGrad in Stochastic Convex Optimization" (arXiv:2609.32729v1).

We worked from a summary of the paper. A claim whose `origin` is "stated" is in that summary. One that is
"reconstructed" follows its outline, and its constants may differ from the paper's.
"""
