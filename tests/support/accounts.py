"""A Leafwise with accounts on, and its signed-in users."""

import itertools
import re
from contextlib import ExitStack, contextmanager

from support.api import Api, ok
from support.processes import eventually

ACCOUNTS = {"LEAFWISE_AUTH": "accounts"}
PUBLIC_URL = "http://leafwise.example"
ADMIN = "admin@example.com"
PASSWORD = "correct horse battery"

_numbers = itertools.count(1)


def setup_token(deployment):
    log = deployment.processes["gateway"]
    return eventually(lambda: re.search(r"setup token (\w+)", log.log), "the setup token")[1]


def new_email():
    return f"user{next(_numbers)}@example.com"


class Person(Api):
    """`me` is their account, once they have signed in."""

    me = None

    def sign_in(self, email, password=PASSWORD):
        reply = self.post("/api/session", json={"email": email, "password": password})
        if reply.is_success:
            self.me = ok(self.get("/api/me"))
        return reply

    def new_key(self, scope="write"):
        return ok(self.post("/api/me/keys", json={"name": f"A key to {scope}", "scope": scope}))

    @property
    def credentials(self):
        """As the headers of a socket's handshake."""
        sent = self.build_request("GET", "/socket.io/").headers
        return {name: sent[name] for name in ("cookie", "authorization") if name in sent}


class Team:
    def __init__(self, deployment, stack):
        self.deployment = deployment
        self.url = deployment.url
        self._stack = stack
        self.admin = self.stranger()
        claim = {"email": ADMIN, "name": "Ada Admin", "password": PASSWORD, "token": setup_token(deployment)}
        ok(self.admin.post("/api/first-admin", json=claim))
        self.admin.me = ok(self.admin.get("/api/me"))

    def stranger(self):
        return self._stack.enter_context(Person(self.url))

    def user(self, **fields):
        """A new one each time, so tests that share a server do not meet."""
        new = {"email": new_email(), "name": "Una User", "password": PASSWORD} | fields
        return self.signed_in(ok(self.admin.post("/api/users", json=new))["email"])

    def signed_in(self, email):
        person = self.stranger()
        ok(person.sign_in(email))
        return person

    def holder_of(self, key):
        script = self.stranger()
        script.headers["authorization"] = f"Bearer {key['key']}"
        return script


@contextmanager
def team_of(deployment):
    with ExitStack() as stack:
        yield Team(deployment, stack)
