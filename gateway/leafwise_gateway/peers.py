from dataclasses import dataclass

from leafwise_core.services.cache import CacheService
from leafwise_core.services.chat import ChatService
from leafwise_core.services.document import DocumentService
from leafwise_core.services.query import QueryService
from leafwise_core.services.settings import SettingsService
from leafwise_core.services.storage import StorageService
from leafwise_core.services.tree import TreeService


@dataclass(frozen=True, slots=True)
class Peers:
    """The other seven services, in this process or beyond it."""

    document: DocumentService
    tree: TreeService
    query: QueryService
    chat: ChatService
    storage: StorageService
    cache: CacheService
    settings: SettingsService
