"""The part of the storage service that keeps reviews."""

from leafwise_core.schemas.base import Paged
from leafwise_core.schemas.reviews import CellOutcome, PendingCell, Review, ReviewRow, ReviewRun
from leafwise_storage.reviews import grid, runs
from leafwise_storage.transactions import Database


class Reviews:
    _db: Database

    async def create_review(self, name: str, questions: list[str], doc_ids: list[int]) -> Review:
        return await self._db.write(runs.create, name, questions, doc_ids)

    async def list_reviews(self, limit: int, offset: int) -> Paged[Review]:
        return await self._db.read(grid.list_page, limit, offset)

    async def get_review(self, review_id: int) -> Review:
        return await self._db.read(grid.get, review_id)

    async def list_review_rows(self, review_id: int, limit: int, offset: int) -> Paged[ReviewRow]:
        return await self._db.read(grid.rows_page, review_id, limit, offset)

    async def cancel_review(self, review_id: int) -> Review:
        return await self._db.write(runs.cancel, review_id)

    async def retry_review(self, review_id: int) -> Review:
        return await self._db.write(runs.retry, review_id)

    async def delete_review(self, review_id: int) -> None:
        await self._db.write(runs.remove, review_id)
        await self._db.empty_log()

    async def unfinished_reviews(self) -> list[ReviewRun]:
        return await self._db.read(runs.unfinished)

    async def pending_cells(self, review_id: int) -> list[PendingCell]:
        return await self._db.read(runs.pending, review_id)

    async def review_goes_on(self, review_id: int, run: int) -> bool:
        return await self._db.read(runs.goes_on, review_id, run)

    async def put_cell(self, review_id: int, run: int, cell_id: int, outcome: CellOutcome) -> None:
        await self._db.write(runs.put_cell, review_id, run, cell_id, outcome)
