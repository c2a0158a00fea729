"""The opinion of numpy on a claim. Python reads and runs the text, so nothing is shared with proofcheck."""
