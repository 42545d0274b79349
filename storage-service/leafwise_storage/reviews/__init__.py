"""Reviews and their cells."""
