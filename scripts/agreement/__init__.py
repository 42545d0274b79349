"""Makes up a master services agreement of any length, with traps that only its cross-references can spring."""
