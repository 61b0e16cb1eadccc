"""The person behind a request, and what each role may do."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.dependencies.models import Dependant

from govharvest.workspace.users import ROLES


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    role: str

    def may_act_as(self, role: str) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


def acting_as(request: Request, role: str) -> Person:
    person: Person = request.state.person
    if not person.may_act_as(role):
        raise HTTPException(403, f"This needs the role {role}, and {person.name} has the role {person.role}.")
    return person


async def _reader(request: Request) -> Person:
    return acting_as(request, "reader")


async def _cataloguer(request: Request) -> Person:
    return acting_as(request, "cataloguer")


async def _admin(request: Request) -> Person:
    return acting_as(request, "admin")


def role_needed(route: Dependant) -> str:
    """The highest that a route, or anything that it depends on, names."""
    own = "admin" if route.call is _admin else "cataloguer" if route.call is _cataloguer else "reader"
    return max([own, *map(role_needed, route.dependencies)], key=ROLES.index)


Reader = Annotated[Person, Depends(_reader)]
Cataloguer = Annotated[Person, Depends(_cataloguer)]
Admin = Annotated[Person, Depends(_admin)]
