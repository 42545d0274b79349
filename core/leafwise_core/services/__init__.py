"""What each service offers the others.

Each is a protocol. The service implements it, `leafwise_core.rpc` serves it and makes its client, and mypy
holds both ends to it.
"""
