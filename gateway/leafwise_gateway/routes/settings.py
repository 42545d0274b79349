from typing import Annotated

from fastapi import APIRouter, Body

from leafwise_core.schemas.settings import PublicSettings, SettingsChange, Verdict
from leafwise_gateway.dependencies import Services

router = APIRouter(prefix="/api/settings", tags=["settings"])

EXAMPLE = {"base_url": "http://localhost:11434/v1", "navigation_model": "qwen3:8b", "answer_model": "qwen3:8b"}


@router.get("")
async def get_settings(services: Services) -> PublicSettings:
    """Of the key, only its last four characters are ever shown."""
    return await services.settings.public()


@router.put("", name="put_settings")
@router.patch("")
async def change_settings(
    services: Services, change: Annotated[SettingsChange, Body(examples=[EXAMPLE])]
) -> PublicSettings:
    """Only the fields that are sent change. An empty `api_key` removes the key."""
    return await services.settings.change(change)


@router.post("/verify")
async def verify_settings(
    services: Services, change: Annotated[SettingsChange | None, Body(examples=[EXAMPLE])] = None
) -> Verdict:
    """Make a tiny real call to the model, with the settings as this change would leave them. Nothing is saved."""
    return await services.settings.verify(change or SettingsChange())
