import asyncio
from dataclasses import replace

from leafwise_chat import admissions
from leafwise_core.context import Caller

ADA = Caller(1, credential_id=10)
BO = Caller(2, is_admin=False, credential_id=20)


class Accounts:
    def __init__(self, *good):
        self.good = good

    async def current_callers(self, credential_ids):
        return [caller for caller in self.good if caller.credential_id in credential_ids]


async def test_a_handshake_that_has_outlived_its_session_admits_nobody():
    door = admissions.Admissions(Accounts(BO), disconnect=None)
    assert (await door.admit("ada", ADA), await door.admit("bo", BO)) == (False, True)


async def test_a_change_of_rights_that_nobody_reported_still_ends_the_socket(monkeypatch):
    monkeypatch.setattr(admissions, "REVIEW_SECONDS", 0)
    accounts, ended = Accounts(ADA, BO), asyncio.Queue()
    door = admissions.Admissions(accounts, ended.put)
    await door.admit("bo", BO)
    await door.admit("ada", ADA)

    accounts.good = (replace(ADA, is_admin=False), BO)
    reviewing = asyncio.create_task(door.keep_reviewing())
    assert (await ended.get(), ended.empty()) == ("ada", True)
    reviewing.cancel()
