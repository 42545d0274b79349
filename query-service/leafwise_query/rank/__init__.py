"""Ranking by words and structure, which needs no model."""
