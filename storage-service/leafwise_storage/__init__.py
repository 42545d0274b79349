"""Documents, their files and trees, the word index, conversations and usage."""
