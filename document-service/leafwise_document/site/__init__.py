"""A website as one document: crawled within its bounds, and put in the order of its own hierarchy."""
