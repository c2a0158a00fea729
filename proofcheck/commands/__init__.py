"""The subcommands of `proofcheck`. Each loads what it needs only when it runs."""
