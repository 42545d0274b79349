"""Serves the web app, which is built from frontend/ into `leafwise/web/`."""
