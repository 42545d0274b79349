"""What stands behind `leafwise.Index`."""
