"""The JSON keys of a user. No hash is among them."""

from govharvest.workspace.users import User


def identified(name: str, role: str) -> dict[str, object]:
    return {"name": name, "role": role}


def listed_user(user: User) -> dict[str, object]:
    return identified(user.name, user.role) | {"has_token": bool(user.token_hash)}
