from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel, Field

from govharvest.review.access.people import Admin, Person
from govharvest.review.api_manual import Manual, Value
from tests.support.desk import application


class Shelf(BaseModel):
    label: str = Field(max_length=2000, description="On its edge.")
    side: Literal["left", "right"] | None = None
    shelves: list["Shelf"] = []


class Room(BaseModel):
    shelves: list[Shelf]


def test_the_manual_gives_a_routes_role_parameters_and_body(root):
    with application(root, Person("Ada", "admin")) as app:

        @app.put("/api/room")
        def furnish(person: Admin, room: Room, limit: Annotated[int, Query(le=1000, description="How many.")] = 50):
            """Furnish it.

            At once."""

        (found,) = (each for each in Manual(app.openapi()).operations() if each.path == "/api/room")
    assert (found.method, found.role, found.paragraphs) == ("PUT", "admin", ["Furnish it.", "At once."])
    assert found.values == [
        Value("limit", "query", "integer, at most 1,000; by default 50", False, "How many."),
        Value("shelves", "body", "list of object", True, ""),
        Value("shelves[].label", "body", "string, up to 2,000 characters", True, "On its edge."),
        Value("shelves[].side", "body", '"left" | "right"', False, ""),
        Value("shelves[].shelves", "body", "list of object", False, ""),
    ]
