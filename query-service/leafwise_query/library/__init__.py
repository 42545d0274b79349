"""Where documents come from, and the form in which they are searched."""
