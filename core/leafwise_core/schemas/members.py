from typing import Literal

from leafwise_core.schemas.accounts import Email
from leafwise_core.schemas.base import Input, Schema

Role = Literal["reader", "editor", "owner"]
"""Each may do all that the one before may."""


class Member(Schema):
    user_id: int
    name: str
    email: str | None
    role: Role
    disabled: bool


class NewMember(Input):
    email: Email
    role: Role = "reader"


class MemberChange(Input):
    role: Role
