"""What must hold for each route, whoever adds it."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from govharvest.review.access.people import role_needed
from govharvest.review.access.sign_in import SignIn
from govharvest.workspace.users import Users
from tests.support.desk import Client, application, running

PASSWORD = "four unrelated words"
OPEN = ("/sign-in", "/sign-out", "/static")


@pytest.fixture(scope="module")
def app(root):
    users = Users(root)
    for role in ("reader", "cataloguer", "admin"):
        users.add(role, role, PASSWORD)
    with application(root, SignIn(users, 0, secure=False)) as app:
        yield app


@pytest.fixture(scope="module")
def stranger(app):
    with running(app) as client:
        yield client


@pytest.fixture
def signed_in(stranger):
    with Client(stranger.url) as client:

        def sign_in(role):
            assert client.post("/sign-in", data={"name": role, "password": PASSWORD, "next": "/api/me"}).is_success
            return client

        yield sign_in


def calls(app, changing=False):
    """The method, an address and the route, for all but those that are open to strangers."""
    routes = [each for each in iter_route_contexts(app.routes) if each.path not in OPEN]
    found = [(method, re.sub(r"{.*?}", "1", each.path), each) for each in routes for method in each.methods]
    assert {"/api", "/api/me", "/api/openapi.json", "/jobs/1"} <= {path for _, path, _ in found}
    return [each for each in found if not changing or each[0] not in ("GET", "HEAD")]


def test_each_needs_sign_in(app, stranger):
    for method, path, _ in calls(app):
        reply = stranger.request(method, path, follow_redirects=False)
        if path.startswith("/api/") or method not in ("GET", "HEAD"):
            assert reply.status_code == 401, (method, path)
        else:
            assert reply.headers["Location"].startswith("/sign-in?next="), path


def test_each_change_refuses_a_reader(app, signed_in):
    reader = signed_in("reader")
    for method, path, _ in [*calls(app, changing=True), ("POST", "/not/yet/written", None)]:
        reply = reader.request(method, path, json={})
        assert (reply.status_code, "has the role reader" in reply.text) == (403, True), (method, path)


def test_each_change_refuses_another_origin(app, signed_in):
    admin = signed_in("admin")
    for method, path, _ in [*calls(app, changing=True), *(("POST", each, None) for each in OPEN)]:
        reply = admin.request(method, path, json={}, headers={"Origin": "http://127.0.0.1:1"})
        assert (reply.status_code, "another site" in reply.text) == (403, True), (method, path)


def test_each_change_names_its_role(app):
    assert [path for _, path, route in calls(app, changing=True) if role_needed(route.dependant) == "reader"] == []


def test_no_number_is_too_large_to_answer(app, signed_in):
    admin = signed_in("admin")
    for method, _, route in calls(app):
        dependant = getattr(route, "dependant", None)
        if method == "GET" and dependant:
            path = re.sub(r"{.*?}", str(2**64), route.path)
            numbers = [each.alias for each in dependant.query_params if "int" in str(each.field_info.annotation)]
            for query in [*({each: 2**64} for each in numbers), *([{}] if dependant.path_params else [])]:
                assert admin.get(path, params=query).status_code < 500, (path, query)


def test_each_route_of_the_api_is_described(signed_in):
    reader = signed_in("reader")
    paths, manual = reader.get("/api/openapi.json").json()["paths"], reader.get("/api").text
    assert "/api/me" in paths
    for path, methods in paths.items():
        for operation in methods.values():
            assert operation.get("description"), path
            assert [each["name"] for each in operation.get("parameters", ()) if not each.get("description")] == [], path
            assert f'id="{operation["operationId"]}"' in manual
