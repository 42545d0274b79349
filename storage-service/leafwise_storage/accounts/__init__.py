"""Users, and how they prove who they are. No hash of a password or a token leaves this package."""
