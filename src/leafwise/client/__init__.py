"""What stands behind `leafwise.Client` and `leafwise.AsyncClient`."""
