"""The application: its routes, behind the guards."""

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from govharvest import __version__
from govharvest.review.access.exposure import Exposure
from govharvest.review.access.guards import Guards
from govharvest.review.access.intake import check_values
from govharvest.review.access.people import Person
from govharvest.review.access.sign_in import SignIn
from govharvest.review.desk import Desk
from govharvest.review.failing import refusal
from govharvest.review.openapi import Refusal, describe_access
from govharvest.review.routes import routers_in


def create_app(desk: Desk, admitted: Person | SignIn, exposure: Exposure | None = None) -> FastAPI:
    """By default it answers only to the names of loopback."""
    app = FastAPI(
        title="govharvest",
        version=__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,  # the stock pages of documentation load their scripts from another site
        redoc_url=None,
        # Otherwise variables of the environment could have requests reported to a collector.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        dependencies=[Depends(check_values)],
    )
    app.state.desk = desk
    app.state.sign_in = admitted if isinstance(admitted, SignIn) else None
    for router in routers_in("govharvest.review.pages"):
        app.include_router(router, include_in_schema=False)
    for router in routers_in("govharvest.review.api"):
        app.include_router(router, prefix="/api", responses={"4XX": {"model": Refusal, "description": "Refused"}})
    app.mount("/static", StaticFiles(packages=[("govharvest.review", "static")]))
    for kind in (HTTPException, RequestValidationError):  # the guards catch the rest
        app.add_exception_handler(kind, refusal)
    app.add_middleware(Guards, admitted=admitted, exposure=exposure or Exposure())
    describe_access(app)
    return app
