"""The person behind a request, and what each role may do."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request

ROLES = ("reader", "cataloguer", "admin")  # each may do all that those before it may


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    role: str

    def may_act_as(self, role: str) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


def _as(request: Request, role: str) -> Person:
    person: Person = request.state.person
    if not person.may_act_as(role):
        raise HTTPException(403, f"This needs the role {role}, and {person.name} has the role {person.role}.")
    return person


async def _reader(request: Request) -> Person:
    return _as(request, "reader")


async def _cataloguer(request: Request) -> Person:
    return _as(request, "cataloguer")


async def _admin(request: Request) -> Person:
    return _as(request, "admin")


Reader = Annotated[Person, Depends(_reader)]
Cataloguer = Annotated[Person, Depends(_cataloguer)]
Admin = Annotated[Person, Depends(_admin)]
