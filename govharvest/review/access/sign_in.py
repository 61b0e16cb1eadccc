"""From a password to a cookie, and from a cookie or a token to a person."""

import time
from collections.abc import Callable

from fastapi import HTTPException, Request, Response

from govharvest.review.access.attempts import Attempts
from govharvest.review.access.people import Person
from govharvest.review.access.provenance import is_for_api
from govharvest.review.access.sessions import Sessions
from govharvest.workspace.passwords import hashed_password, hashed_token, is_password_of, new_token
from govharvest.workspace.users import User, Users, name_key

SIGN_IN, SIGN_OUT = "/sign-in", "/sign-out"


class SignIn:
    def __init__(self, users: Users, port: int, secure: bool, clock: Callable[[], float] = time.time) -> None:
        self._users, self._secure = users, secure
        self._sessions, self._attempts = Sessions(users, clock), Attempts(clock)
        self._decoy = hashed_password(new_token())  # so that an unknown name takes as long as a wrong password
        # A browser sends a host's cookies to all of its ports, so two servers must not use one name.
        server = hashed_token(ascii((users.path.resolve(), port)))[:8]
        self._cookie = f"{'__Host-' if secure else ''}govharvest-{server}"

    def person_of(self, request: Request) -> Person | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and is_for_api(request):
            user = self._users.with_token(token.strip())
        else:
            user = self._sessions.user_of(request.cookies.get(self._cookie, ""))
        return Person(user.name, user.role) if user else None

    def verified(self, name: str, password: str, address: str) -> User:
        key = hashed_token(name_key(name))  # of one size, whatever was typed
        with self._attempts.turn(key, address):
            user = self._users.find(name)
            is_right = is_password_of(user.password_hash if user else self._decoy, password)
        if not (user and is_right):
            raise HTTPException(401, "The name or the password is wrong.")
        self._attempts.forgive(key, address)
        return user

    def begin(self, user: User, request: Request, response: Response) -> None:
        self._sessions.end(request.cookies.get(self._cookie, ""))
        # Lax, so that a link from elsewhere finds its user signed in.
        response.set_cookie(
            self._cookie, self._sessions.begin(user), secure=self._secure, httponly=True, samesite="lax"
        )

    def end(self, request: Request, response: Response) -> None:
        self._sessions.end(request.cookies.get(self._cookie, ""))
        response.delete_cookie(self._cookie, secure=self._secure, httponly=True)
