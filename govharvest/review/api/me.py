"""Who is asking."""

from fastapi import APIRouter

from govharvest.reports.user_values import identified
from govharvest.review.access.people import Reader

router = APIRouter()


@router.get("/me")
def me(person: Reader) -> dict[str, object]:
    """The `name` under which your decisions are recorded, and your `role`."""
    return identified(person.name, person.role)
