"""Who is signed in. It is held in memory, so stopping the server signs everyone out."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock

from govharvest.workspace.passwords import hashed_token, new_token
from govharvest.workspace.users import User, Users

IDLE_SECONDS, LONGEST_SECONDS = 2 * 3600, 12 * 3600
MOST_OF_ONE_USER = 20


@dataclass(slots=True)
class _Session:
    user: User  # as at signing in
    began: float
    seen: float

    def has_lapsed(self, now: float) -> bool:
        return now - self.seen > IDLE_SECONDS or now - self.began > LONGEST_SECONDS


class Sessions:
    def __init__(self, users: Users, clock: Callable[[], float]) -> None:
        self._users, self._clock, self._lock = users, clock, Lock()
        self._open: dict[str, _Session] = {}

    def begin(self, user: User) -> str:
        token, now = new_token(), self._clock()
        with self._lock:
            self._open = {key: each for key, each in self._open.items() if not each.has_lapsed(now)}
            self._open[hashed_token(token)] = _Session(user, now, now)
            for key in [key for key, each in self._open.items() if each.user.name == user.name][:-MOST_OF_ONE_USER]:
                del self._open[key]
        return token

    def user_of(self, token: str) -> User | None:
        """With the role that they have now. A new password ends the sessions of the old one."""
        session, now = self._open.get(hashed_token(token)), self._clock()
        if session is None or session.has_lapsed(now):
            return None
        user = self._users.find(session.user.name)
        if user is None or user.password_hash != session.user.password_hash:
            return None
        session.seen = now
        return user

    def end(self, token: str) -> None:
        with self._lock:
            self._open.pop(hashed_token(token), None)
