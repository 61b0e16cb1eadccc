"""The API's OpenAPI description, with what the guards add to each route."""

from typing import Any

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from pydantic import BaseModel, Field

from govharvest.review.access.people import role_needed


class Refusal(BaseModel):
    error: str = Field(description="One sentence that names the cause.")


def describe_access(app: FastAPI) -> None:
    """From now on, the description names each route's role, and the token."""
    stock = app.openapi

    def described() -> dict[str, Any]:
        description = stock()
        for route in iter_route_contexts(app.routes):
            operations = description["paths"].get(route.path_format, {})
            for method in operations.keys() & map(str.lower, route.methods or ()):
                operations[method]["x-role"] = role_needed(route.dependant)
        description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        description["security"] = [{"token": []}] if app.state.sign_in else []
        return description

    app.openapi = described  # type: ignore[method-assign]
