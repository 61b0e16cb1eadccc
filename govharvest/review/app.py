"""The application: its routes, behind the guards."""

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from govharvest import __version__
from govharvest.errors import GovharvestError
from govharvest.pipeline.faults import EXPECTED
from govharvest.review.access.guards import Guards
from govharvest.review.access.people import Person
from govharvest.review.desk import Desk
from govharvest.review.failing import refusal
from govharvest.review.routes import routers_in


def create_app(desk: Desk, person: Person) -> FastAPI:
    # The stock pages of documentation load their scripts from another site.
    app = FastAPI(
        title="govharvest", version=__version__, openapi_url="/api/openapi.json", docs_url=None, redoc_url=None
    )
    app.state.desk = desk
    for router in routers_in("govharvest.review.pages"):
        app.include_router(router, include_in_schema=False)
    for router in routers_in("govharvest.review.api"):
        app.include_router(router, prefix="/api")
    app.mount("/static", StaticFiles(packages=[("govharvest.review", "static")]))
    for kind in (HTTPException, RequestValidationError, GovharvestError, *EXPECTED, Exception):
        app.add_exception_handler(kind, refusal)
    app.add_middleware(Guards, person=person)
    return app
