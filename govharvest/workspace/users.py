"""The people who may sign in to the review pages, in a file that only its owner can read."""

import json
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from filelock import FileLock

from govharvest.errors import NotFound, WorkspaceUnusable, WrongCall
from govharvest.workspace.folder import PRIVATE_NAME
from govharvest.workspace.passwords import hashed_password, hashed_token, new_token
from govharvest.workspace.saving import replacing

ROLES = ("reader", "cataloguer", "admin")  # each may do all that those before it may
LONGEST_NAME = 64


@dataclass(frozen=True, slots=True)
class User:
    name: str
    role: str
    password_hash: str
    token_hash: str = ""

    def __post_init__(self) -> None:
        if self.role not in ROLES or not all(isinstance(each, str) for each in asdict(self).values()):
            raise ValueError(f"the entry of {self.name} is faulty")


def name_key(name: str) -> str:
    """Names that differ only in case or spacing are one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Users:
    """The file is read for every question, so that a running server sees a change at once."""

    def __init__(self, root: Path) -> None:
        self.path = root / PRIVATE_NAME / "users.json"

    def all(self) -> list[User]:
        try:
            return [User(**each) for each in json.loads(self.path.read_bytes())["users"]]
        except FileNotFoundError:
            return []
        except (ValueError, TypeError, KeyError):
            raise WorkspaceUnusable(
                f"The workspace's {PRIVATE_NAME}/{self.path.name} is damaged; restore it, or delete it and add the "
                "users again."
            ) from None

    def find(self, name: str) -> User | None:
        key = name_key(name)
        return next((each for each in self.all() if name_key(each.name) == key), None)

    def with_token(self, token: str) -> User | None:
        hashed = hashed_token(token)
        return next((each for each in self.all() if each.token_hash == hashed), None)

    def named(self, name: str) -> User:
        if user := self.find(name):
            return user
        raise NotFound(f'There is no user "{name}"; `users list` names them all.')

    def unused_name(self, name: str) -> str:
        name = " ".join(name.split())
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise WrongCall(f"A user's name must have 1 to {LONGEST_NAME} printable characters.")
        if user := self.find(name):
            raise WrongCall(f'There is already a user "{user.name}"; `users change` gives a new role or password.')
        return name

    def add(self, name: str, role: str, password: str) -> User:
        hashed = hashed_password(password)
        with self._changing() as users:
            users.append(user := User(self.unused_name(name), role, hashed))
        return user

    def change(self, name: str, role: str | None = None, password: str | None = None) -> User:
        changes = {"role": role} if role else {}
        if password is not None:
            changes["password_hash"] = hashed_password(password)
        return self._update(name, **changes)

    def remove(self, name: str) -> User:
        with self._changing() as users:
            users.remove(user := self.named(name))
        return user

    def issue_token(self, name: str) -> str:
        """It takes the place of the one before."""
        self._update(name, token_hash=hashed_token(token := new_token()))
        return token

    def revoke_token(self, name: str) -> User:
        return self._update(name, token_hash="")

    def _update(self, name: str, **changes: str) -> User:
        with self._changing() as users:
            user = self.named(name)
            users[users.index(user)] = changed = replace(user, **changes)
        return changed

    @contextmanager
    def _changing(self) -> Iterator[list[User]]:
        # The folder shields the new file in the moment before it has its own mode.
        self.path.parent.mkdir(mode=0o700, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock")):
            yield (users := self.all())
            with replacing(self.path) as out:
                Path(out.name).chmod(0o600)
                out.write(json.dumps({"users": list(map(asdict, users))}, indent=2).encode())
