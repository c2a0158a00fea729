"""Which techniques there are, in which order, and how an author's hints steer them."""
