"""The `bayeslib` command."""
