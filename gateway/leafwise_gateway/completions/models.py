"""The names that stand for what can be asked."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from leafwise_core.errors import NotFoundError
from leafwise_core.schemas.documents import Document

EVERYTHING = "leafwise"


@dataclass(frozen=True, slots=True)
class Askable:
    doc_ids: list[int] | None
    created: datetime | None = None


def askables(documents: list[Document]) -> dict[str, Askable]:
    """A document whose name is not its own alone has its id added."""
    named = {EVERYTHING: Askable(None)}
    collections: dict[str, list[Document]] = {}
    for document in documents:
        collections.setdefault(document.collection, []).append(document)
    for name, members in collections.items():
        named[f"{name} (collection)" if name in named else name] = Askable(
            [each.doc_id for each in members], members[0].created_at
        )
    uses = Counter(document.name for document in documents)
    for document in documents:
        is_taken = uses[document.name] > 1 or document.name in named
        named[f"{document.name} #{document.doc_id}" if is_taken else document.name] = Askable(
            [document.doc_id], document.created_at
        )
    return named


def meant(name: str, documents: list[Document]) -> Askable:
    """ "#7" names document 7 whatever it is called."""
    by_id = {f"#{document.doc_id}": Askable([document.doc_id]) for document in documents}
    if found := askables(documents).get(name) or by_id.get(name[name.rfind("#") :]):
        return found
    raise NotFoundError("model_not_found", "There is no collection or document of that name. /v1/models lists them.")
