"""Inner products, norms and classes of functions."""
