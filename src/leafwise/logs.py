"""One line an event, each with the id of the request that caused it."""

import logging

from leafwise_core.context import current_request


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s [%(request_id)s] %(message)s"))
    handler.addFilter(_add_request_id)
    # Libraries stay at warnings whatever the level: below that they log prompts and document text.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("leafwise").setLevel(level.upper())


def _add_request_id(record: logging.LogRecord) -> bool:
    record.request_id = current_request().request_id
    return True
