"""The JSON that crosses the public API and passes between services."""
