"""How long and how often to try, from `LEAFWISE_MODEL_*` variables."""

import os
from functools import lru_cache

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from leafwise_core.errors import InvalidError


class Limits(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LEAFWISE_MODEL_", env_ignore_empty=True, frozen=True)

    first_token_seconds: float = Field(120, gt=0)
    silence_seconds: float = Field(60, gt=0)
    retries: int = Field(3, ge=0)
    max_calls: int = Field(8, ge=1)


def limits_from_environment() -> Limits:
    return _limits(*(os.environ.get(f"LEAFWISE_MODEL_{name.upper()}") for name in Limits.model_fields))


@lru_cache(maxsize=1)
def _limits(*_variables: str | None) -> Limits:
    """Every question asks, and `Limits` reads the whole environment each time."""
    try:
        return Limits()
    except ValidationError as error:
        fault = error.errors()[0]
        raise InvalidError("bad_setting", f"LEAFWISE_MODEL_{str(fault['loc'][0]).upper()}: {fault['msg']}.") from None
