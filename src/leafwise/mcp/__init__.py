"""Leafwise as tools for an agent. They are a client of the public API, so its access rules hold for them too."""
