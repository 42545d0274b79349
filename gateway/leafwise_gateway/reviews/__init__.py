"""The review table: the same questions, put to many documents."""
