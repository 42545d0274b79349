from typing import Protocol

from leafwise_core.schemas.settings import PublicSettings, Settings, SettingsChange, Verdict
from leafwise_core.services.base import Service


class SettingsService(Service, Protocol):
    async def current(self) -> Settings: ...

    async def public(self) -> PublicSettings: ...

    async def change(self, change: SettingsChange) -> PublicSettings: ...

    async def verify(self, change: SettingsChange) -> Verdict:
        """Try the settings as they would be after the change, without saving it."""
