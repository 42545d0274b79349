"""Prints the gateway's OpenAPI description, without starting any service."""

import json
from typing import Any

from fastapi import FastAPI

from leafwise.wiring import PROTOCOLS
from leafwise_core.config import Config
from leafwise_gateway.app import create_app

if __name__ == "__main__":
    never_called: dict[str, Any] = dict.fromkeys(PROTOCOLS)
    print(json.dumps(create_app(Config(), socket_app=FastAPI(), **never_called).openapi()))
