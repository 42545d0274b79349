"""`leafwise serve` and `leafwise make-secrets`."""

from argparse import Namespace
from typing import get_args

from pydantic import ValidationError

from leafwise import serving
from leafwise_core.config import Config, SecretName
from leafwise_core.errors import InvalidError


def serve(args: Namespace) -> None:
    serving.serve(checked_config(), args.service, args.host, args.port)


def make_secrets(_: Namespace) -> None:
    config = checked_config()
    for name in get_args(SecretName):
        config.secret_file(name)


def checked_config() -> Config:
    try:
        return Config()
    except ValidationError as error:
        faults = "; ".join(f"LEAFWISE_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise InvalidError("invalid_configuration", f"{faults}.") from None
