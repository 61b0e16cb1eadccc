import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from itertools import count
from types import SimpleNamespace

import pytest
from fastapi import HTTPException

from govharvest.review.access import attempts, sessions, sign_in
from govharvest.review.access.exposure import exposure_of
from govharvest.review.access.sign_in import SignIn
from govharvest.workspace.users import Users
from tests.support.desk import Client, application, browsing, running, serious_violations

PASSWORD = "four unrelated wörds"
_NUMBERS = count()


@pytest.fixture(scope="module")
def server(root):
    server = SimpleNamespace(now=0)
    signing = SignIn(Users(root), 0, secure=False, clock=lambda: server.now)
    with application(root, signing) as app, running(app) as client:
        server.url = client.url
        yield server


@pytest.fixture
def client(server):
    server.now += attempts.REMEMBERED_SECONDS
    with Client(server.url) as client:
        yield client


@pytest.fixture
def users(root):
    return Users(root)


@pytest.fixture
def name(users):
    return users.add(f"Grace {next(_NUMBERS)}", "cataloguer", PASSWORD).name


def enter(client, name, password=PASSWORD, wanted="/api/me", **options):
    return client.post("/sign-in", data={"name": name, "password": password, "next": wanted}, **options)


def role(client, **options):
    return client.get("/api/me", **options).json().get("role")


def test_a_session_is_a_guarded_cookie_until_signing_out(client, name):
    reply = enter(client, f" {name.upper()}", PASSWORD.replace("ö", "o\u0308"))
    cookie = reply.history[0].headers["Set-Cookie"]
    assert reply.json() == {"name": name, "role": "cataloguer"}
    assert cookie.endswith("; HttpOnly; Path=/; SameSite=lax")
    assert "You are signed out." in client.post("/sign-out").text
    assert role(client, headers={"Cookie": cookie.partition(";")[0]}) is None


@pytest.mark.parametrize("wanted", ["//other.example", "https://other.example/", "/\\other.example", "/\t/other"])
def test_signing_in_never_leads_to_another_site(client, name, wanted):
    assert enter(client, name, wanted=wanted, follow_redirects=False).headers["Location"] == "/"


def test_a_change_without_a_session_says_that_it_was_not_saved(client):
    reply = client.post("/anything", headers={"Referer": f"{client.url}/queue?view=all"})
    assert reply.status_code == 401
    assert "was not saved" in reply.text
    assert 'name="next" value="/queue?view=all"' in reply.text


def test_changes_to_a_user_take_effect_at_once(client, users, name):
    enter(client, name)
    users.change(name, role="reader")
    assert role(client) == "reader"
    users.change(name, password="some other words")
    assert role(client) is None
    assert enter(client, name).status_code == 401
    assert enter(client, name, "some other words").is_success
    users.remove(name)
    assert role(client) is None
    users.add(name, "admin", "some other words")
    assert role(client) is None


def test_a_session_ends_when_idle_and_when_old(client, server, name):
    enter(client, name)
    server.now += sessions.IDLE_SECONDS + 1
    assert role(client) is None
    enter(client, name)
    for _ in range(sessions.LONGEST_SECONDS // sessions.IDLE_SECONDS):
        server.now += sessions.IDLE_SECONDS
        assert role(client) == "cataloguer"
    server.now += 1
    assert role(client) is None


def test_a_users_oldest_session_makes_room(users, name):
    kept = sessions.Sessions(users, lambda: 0)
    tokens = [kept.begin(users.named(name)) for _ in range(sessions.MOST_OF_ONE_USER + 1)]
    assert [bool(kept.user_of(each)) for each in tokens] == [False] + [True] * sessions.MOST_OF_ONE_USER


def test_a_token_opens_the_api_until_it_is_replaced(client, users, name):
    assert role(client, headers={"Authorization": "Bearer"}) is None
    bearer = {"Authorization": f"Bearer {users.issue_token(name)}"}
    assert role(client, headers=bearer) == "cataloguer"
    assert client.get("/api", headers=bearer).url.path == "/sign-in"
    users.issue_token(name)
    assert role(client, headers=bearer) is None


def test_an_unknown_name_fares_as_a_wrong_password_and_both_are_slowed(client, server, name, monkeypatch):
    hashed, real = [], sign_in.is_password_of
    monkeypatch.setattr(sign_in, "is_password_of", lambda *given: hashed.append(given) or real(*given))
    known, unknown = ([enter(client, each, "a guess") for _ in range(6)] for each in (name, "Nobody"))
    assert [each.status_code for each in known] == [401] * 5 + [429]
    assert [each.text.replace(name, "Nobody") for each in known] == [each.text for each in unknown]
    assert enter(client, name).headers["Retry-After"] == str(attempts.REMEMBERED_SECONDS)
    assert len(hashed) == 10
    assert enter(client, name, headers={"X-Forwarded-For": "192.0.2.7"}).is_success
    server.now += attempts.REMEMBERED_SECONDS
    assert enter(client, name).is_success


@pytest.mark.parametrize("guess", [lambda n: ("Grace", str(n)), lambda n: (str(n), "192.0.2.7")])
def test_guesses_are_limited_for_a_name_and_for_an_address(guess):
    limits = attempts.Attempts(lambda: 0)
    for number in range(attempts.MOST_FOR_EITHER):
        with limits.turn(*guess(number)):
            pass
    with pytest.raises(HTTPException, match="429"), limits.turn(*guess(-1)):
        pass


def test_few_are_hashed_at_once_and_a_crowd_is_turned_away():
    limits, go_on, hashing = attempts.Attempts(lambda: 0), threading.Event(), []

    def attempt(name):
        with limits.turn(name, name):
            hashing.append(name)
            at_once = len(hashing)
            go_on.wait()
            hashing.remove(name)
        return at_once

    with ThreadPoolExecutor(attempts.MOST_IN_LINE + 1) as pool, ExitStack() as ending:
        ending.callback(go_on.set)
        crowd = [pool.submit(attempt, str(each)) for each in range(attempts.MOST_IN_LINE + 1)]
        turned_away = next(as_completed(crowd, 60))
    assert turned_away.exception().status_code == 503
    assert max(each.result() for each in crowd if each is not turned_away) <= attempts.MOST_HASHING


def test_behind_an_https_proxy_the_cookie_is_secure_and_its_own(root, users, name, client):
    exposure = exposure_of("127.0.0.1", public_url="https://desk.example")
    with application(root, SignIn(users, 1, exposure.is_encrypted), exposure) as app, running(app) as proxy:
        proxy.follow_redirects = False
        proxy.headers.update({"Origin": "https://desk.example", "X-Forwarded-For": "192.0.2.7"})
        cookie = enter(proxy, name).headers["Set-Cookie"]
        assert enter(proxy, name, headers={"Host": "desk.example"}).status_code == 303
        assert enter(proxy, name, headers={"Host": "desk.example", "Origin": "http://desk.example"}).status_code == 403
    assert cookie.startswith("__Host-")
    assert cookie.endswith("; Secure")
    assert enter(client, name).history[0].headers["Set-Cookie"].partition("=")[0] not in cookie


def test_damaged_users_admit_no_one_and_tell_a_stranger_nothing(client, users, name):
    whole = users.path.read_bytes()
    users.path.write_bytes(whole.replace(b"cataloguer", b"owner"))
    reply = enter(client, name)
    users.path.write_bytes(whole)
    assert (reply.status_code, "users.json" in reply.text) == (503, False)


def test_signing_in_and_out_by_keyboard(client, name):
    with browsing() as page:
        page.goto(f"{client.url}/api?from=a%26b")
        page.locator("[name=name]:focus").fill(name)
        page.keyboard.press("Tab")
        page.keyboard.type("a guess\n")
        assert page.get_by_role("alert").inner_text() == "The name or the password is wrong."
        page.wait_for_load_state()
        assert serious_violations(page) == []
        page.locator("[name=password]:focus").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{client.url}/api?from=a%26b")
        page.get_by_role("heading", name="GET /api/me").wait_for()
        assert name in page.get_by_role("banner").inner_text()
        assert serious_violations(page) == []
        page.get_by_role("button", name="Sign out").press("Enter")
        page.get_by_text("You are signed out.").wait_for()
