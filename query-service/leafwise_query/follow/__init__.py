"""Clauses point at each other. This brings those that the evidence depends on, and those that change it."""
