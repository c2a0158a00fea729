"""The paper's algorithms and instances in numpy, and a picture of each measured error beside its bound."""
