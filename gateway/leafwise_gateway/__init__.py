"""The public API, and the workflow that indexes each document."""
