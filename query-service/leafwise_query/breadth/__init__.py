"""Questions that the best few hits cannot answer: about a whole document, or about every document."""
