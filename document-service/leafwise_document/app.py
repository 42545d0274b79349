from contextlib import aclosing

from leafwise_core.config import Config
from leafwise_core.rpc import ServiceApp
from leafwise_core.services.document import DocumentService
from leafwise_core.services.storage import StorageService
from leafwise_document.readers import Readers
from leafwise_document.scratch import remove_abandoned
from leafwise_document.service import Documents
from leafwise_document.site.guard import Guard


def create_app(config: Config, *, storage: StorageService) -> ServiceApp[DocumentService]:
    remove_abandoned()
    readers = Readers(languages=config.ocr_languages)
    return ServiceApp(
        "document",
        DocumentService,
        Documents(storage, readers, Guard(config.crawl_allow_hosts.lower().replace(",", " ").split())),
        config,
        lambda: aclosing(readers),
    )
