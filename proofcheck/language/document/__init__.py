"""An author's .tex files: their macros, their structure, and their displays cut at each relation."""
