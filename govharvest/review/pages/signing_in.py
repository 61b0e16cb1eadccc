"""Signing in and out."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response

from govharvest.review.access.sign_in import SIGN_IN, SIGN_OUT, SignIn
from govharvest.review.answers import onward, show

router = APIRouter()


@router.get(SIGN_IN)
def sign_in_page(request: Request, wanted: Annotated[str, Query(alias="next")] = "/") -> Response:
    if request.state.person:
        return onward(request, wanted)
    return show(request, "sign_in.html", sentence=None, name="", next=wanted)


@router.post(SIGN_IN)
def sign_in(
    request: Request,
    name: Annotated[str, Form()] = "",
    password: Annotated[str, Form()] = "",
    wanted: Annotated[str, Form(alias="next")] = "/",
) -> Response:
    signing = _sign_in_of(request)
    try:
        user = signing.verified(name, password, request.client.host if request.client else "")
    except HTTPException as refused:
        again = show(
            request, "sign_in.html", status=refused.status_code, sentence=refused.detail, name=name, next=wanted
        )
        again.headers.update(refused.headers or {})
        return again
    signing.begin(user, request, response := onward(request, wanted))
    return response


@router.post(SIGN_OUT)
def sign_out(request: Request) -> Response:
    _sign_in_of(request).end(request, response := onward(request, SIGN_IN, "You are signed out."))
    return response


def _sign_in_of(request: Request) -> SignIn:
    signing: SignIn | None = request.app.state.sign_in
    if signing is None:
        raise HTTPException(404, "This server has no sign-in.")
    return signing
