"""What the services share. This file imports nothing, so that worker processes start quickly."""
