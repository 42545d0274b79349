"""Calls between services: one protocol gives the routes, the HTTP client and the in-process client.

A call is `POST /calls/NAME`. Its body is one line of JSON arguments, then the raw bytes of the argument named
`body`, if there is one. The reply is JSON, raw bytes, or for a stream one line of JSON an item.
"""

from leafwise_core.rpc.calls import SECRET_HEADER
from leafwise_core.rpc.client import Remote, remote
from leafwise_core.rpc.server import ServiceApp, require_secret

__all__ = ["SECRET_HEADER", "Remote", "ServiceApp", "remote", "require_secret"]
