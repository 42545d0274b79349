"""A model reads the outline and chooses sections."""
