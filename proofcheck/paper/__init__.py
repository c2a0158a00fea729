"""A whole paper, read as it is: from its text come its kinds, its facts and their scopes, and a claim for each step."""
