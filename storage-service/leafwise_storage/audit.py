"""Who did what. Entries are only ever added."""

from sqlalchemy import Connection, func, insert, select

from leafwise_core.context import current_request
from leafwise_core.schemas.accounts import AuditEntry
from leafwise_core.schemas.base import Paged
from leafwise_storage.columns import mended_text
from leafwise_storage.tables import audit_log, users
from leafwise_storage.transactions import Record


def record(db: Connection, action: str, subject: str, user_id: int | None = None) -> None:
    """`action` reads like `document.deleted`. `user_id` is for one who is not the caller yet, as when signing in."""
    context = current_request()
    entry = {"action": action, "subject": mended_text(subject), "request_id": context.request_id}
    db.execute(insert(audit_log).values(user_id=user_id or context.caller.user_id, **entry))


def record_document(db: Connection, action: str, row: Record) -> None:
    """Without accounts there is nobody to tell apart, and a deleted document should not leave even its name."""
    if current_request().caller.credential_id is not None:
        record(db, action, f"{row.name} (document {row.id}, in {row.collection})")


def list_page(db: Connection, limit: int, offset: int) -> Paged[AuditEntry]:
    who = func.coalesce(users.c.email, users.c.name).label("user")
    newest = select(audit_log, audit_log.c.id.label("entry_id"), who).join(users).order_by(audit_log.c.id.desc())
    items = [AuditEntry(**row) for row in db.execute(newest.limit(limit).offset(offset)).mappings()]
    total = db.execute(select(func.count()).select_from(audit_log)).scalar_one()
    return Paged(items=items, total=total, limit=limit, offset=offset)
