from http.client import HTTPConnection
from typing import Annotated, Any

import pytest
from fastapi import Body, Form, Response
from sqlalchemy import literal, select

from govharvest.review.access.people import Person
from govharvest.review.desk import AtDesk
from tests.support.desk import Client, application, running

JSON = {"Content-Type": "application/json"}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def add_probes(app):
    @app.post("/probe")
    def form(text: Annotated[str, Form()] = ""):
        return len(text)

    @app.post("/api/probe")
    def body(given: Annotated[Any, Body()] = None):
        return given

    @app.get("/api/probe")
    def number(desk: AtDesk, n: int):
        with desk.workspace.database.reading() as connection:
            return 1 // connection.scalar(select(literal(n)))

    @app.get("/probe")
    def own_headers():
        return Response(headers={"Content-Security-Policy": "sandbox", "Cache-Control": "max-age=9"})


@pytest.fixture(scope="module")
def client(root):
    with application(root, Person("Ada", "admin")) as app:
        add_probes(app)
        with running(app) as client:
            yield client


@pytest.fixture
def program(client):
    with Client(client.url) as program:
        del program.headers["Origin"]
        yield program


def test_only_the_names_of_loopback_are_answered(program):
    for host in ("localhost", "LOCALHOST:9000", "[::1]:80", "127.0.0.1"):
        assert program.get("/api/me", headers={"Host": host}).json() == {"name": "Ada", "role": "admin"}
    for host in ("other.example", "localhost.other.example", "other.example@localhost", "localhost:x", "0.0.0.0", ""):
        for path in ("/api/me", "/static/base.css"):
            assert program.get(path, headers={"Host": host}).status_code == 400


def test_a_change_must_prove_its_origin(program):
    def status(path="/probe", origin=None, site=None, **headers):
        given = {"Origin": origin, "Sec-Fetch-Site": site, **headers}
        return program.post(path, headers={name: value for name, value in given.items() if value}).status_code

    own = program.url
    assert [status(origin=own), status(site="same-origin"), status("/api/probe", **JSON)] == [200] * 3
    for origin in ("null", "http://127.0.0.1:1", "http://127.0.0.1", own.replace("http", "https"), f"{own}.example"):
        assert status(origin=origin) == status("/api/probe", origin, "same-origin", **JSON) == 403
    for site in ("cross-site", "same-site"):
        assert status(origin=own, site=site) == status(site=site, **{"Sec-Fetch-Mode": "navigate"}) == 403
    assert status() == status(**JSON) == status("/api/probe") == status("/api/probe", **FORM) == 403
    assert status("/api/probe", **{"Content-Type": "text/plain; application/json"}) == 403


@pytest.mark.parametrize("site", ["cross-site", "same-site"])
def test_another_site_may_link_to_a_page_but_not_load_it(program, site):
    def status(mode, destination):
        headers = {"Sec-Fetch-Site": site, "Sec-Fetch-Mode": mode, "Sec-Fetch-Dest": destination}
        return program.get("/api/me", headers=headers).status_code

    assert status("navigate", "document") == 200
    assert status("navigate", "iframe") == status("no-cors", "image") == status("cors", "empty") == 403


@pytest.mark.parametrize("header", ["Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via"])
def test_a_proxy_is_refused_where_no_one_signs_in(program, header):
    reply = program.get("/api/me", headers={header: "192.0.2.7"})
    assert reply.status_code == 403
    assert "--sign-in" in reply.json()["error"]


def test_a_body_may_reach_the_limit(client):
    assert client.post("/probe", content=b"text=".ljust(2**20, b"x"), headers=FORM).json() == 2**20 - 5


@pytest.mark.parametrize(
    ("path", "header", "sent", "limit"),
    [
        ("/probe", ("Content-Length", 2**20 + 1), b"", b"1 MB"),
        ("/decisions/sheet", ("Content-Length", 50 * 2**20 + 1), b"", b"50 MB"),
        ("/api/probe", ("Transfer-Encoding", "chunked"), b"200000\r\n" + b" " * (2**20 + 1), b"1 MB"),
    ],
    ids=["form", "upload", "stream"],
)
def test_a_longer_body_is_refused_before_it_ends(client, path, header, sent, limit):
    connection = HTTPConnection("127.0.0.1", client.base_url.port, timeout=60)
    connection.request("POST", path, sent, dict([header, ("Origin", client.url)]))
    with connection.getresponse() as reply:
        assert reply.status == 413
        assert b"over " + limit in reply.read()
    connection.close()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (rb'{"a": ["\u0000"]}', "NUL"),
        (rb'{"\ud800": 1}', "surrogate"),
        (b'"\xed\xa0\x80"', "surrogate"),
        (b"[9223372036854775808]", "too large"),
        (b"[NaN]", "not finite"),
        (b"{", "not JSON"),
        (b"\xff", "parsing"),
        pytest.param(b"[" * 100_000, "parsing", id="deep"),
    ],
)
def test_json_that_could_not_be_stored_is_refused(client, body, cause):
    reply = client.post("/api/probe", content=body, headers=JSON)
    assert reply.is_client_error
    assert cause in reply.json()["error"]


def test_other_input_that_could_not_be_stored_is_refused(client):
    assert client.post("/api/probe", content=rb'"\ud83d\ude00"', headers=JSON).json() == "😀"
    assert client.post("/probe", files={"sheet": b"\0"}).status_code == 200
    replies = [
        client.get(f"/api/probe?n={2**63}"),
        client.get("/api/me?q=%00"),
        client.get("/jobs/%00"),
        client.post("/probe", data={"text": "\0"}),
        client.post("/probe", data={"text": "\0"}, files={"sheet": b""}),
    ]
    assert [each.status_code for each in replies] == [422] * 5


def test_every_answer_has_the_security_headers(client):
    replies = [client.get(each) for each in ("/api", "/static/base.css", "/nowhere", "/api/probe?n=0")]
    replies.append(client.get("/api", headers={"Host": "other.example"}))
    assert [each.status_code for each in replies] == [200, 200, 404, 500, 400]
    for reply in replies:
        assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
    own = client.get("/probe").headers
    assert (own["Content-Security-Policy"], own["Cache-Control"]) == ("sandbox", "max-age=9")


def test_static_files_are_revalidated_and_lead_nowhere_else(client):
    first = client.get("/static/base.css")
    assert (first.headers["Cache-Control"], client.get("/api").headers["Cache-Control"]) == ("no-cache", "no-store")
    assert client.get("/static/base.css", headers={"If-None-Match": first.headers["ETag"]}).status_code == 304
    for path in ("%2e%2e/app.py", "..%2fapp.py", "%00", "x" * 5000):
        assert client.get(f"/static/{path}").status_code == 404


def test_the_environment_cannot_turn_telemetry_on(root, monkeypatch):
    monkeypatch.setenv("FASTAPI_OTEL_AUTO_CONFIGURE", "true")
    with application(root, Person("Ada", "admin")) as app:
        assert not any(app._telemetry[each] for each in ("auto_configure", "tracing", "metrics", "logs"))
