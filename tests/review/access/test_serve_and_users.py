import io
import re
import shutil
import signal
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx2
import pytest

from govharvest.review import serving
from govharvest.workspace.passwords import is_password_of
from govharvest.workspace.users import Users
from tests.support.commands import Govharvest, InProcess

PASSWORD = "four unrelated words"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and signals")


@pytest.fixture
def users(root):
    shutil.rmtree(root / "private", ignore_errors=True)
    return Users(root)


@pytest.fixture
def run(root, users, monkeypatch):
    def run(*arguments, typed=PASSWORD, status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{typed}\r\n".encode())))
        return InProcess(root)(*arguments, "--workspace", root, status=status)

    return run


def test_users_are_added_changed_and_removed(run, users):
    run("users", "add", "Grace  Hopper", "--role", "reader")
    assert is_password_of(users.named("Grace Hopper").password_hash, PASSWORD)
    run("users", "change", "grace hopper", "--role", "admin", "--password", typed="some other words")
    token = run("users", "token", "Grace Hopper").stdout.strip()
    user = users.with_token(token)
    assert user.password_hash.startswith("$argon2id$")
    assert is_password_of(user.password_hash, "some other words")
    assert token not in users.path.read_text()
    assert run("users", "list", "--json").stdout == '{"name": "Grace Hopper", "role": "admin", "has_token": true}\n'
    run("users", "token", "Grace Hopper", "--revoke")
    assert users.with_token(token) is None
    run("users", "remove", "Grace Hopper")
    assert "no users" in run("users", "list").stderr


@pytest.mark.parametrize(
    ("arguments", "typed", "cause"),
    [
        (("add", "ADA", "--role", "admin"), PASSWORD, 'already a user "Ada"'),
        (("add", " ", "--role", "admin"), PASSWORD, "printable"),
        (("add", "Grace", "--role", "admin"), "too short", "12 to 256"),
        (("change", "Ada", "--password", "--role", "admin"), "x" * 257, "12 to 256"),
        (("change", "Ada", "--password"), f"{PASSWORD}\0", "control characters"),
        (("change", "Ada"), "", "--role"),
        (("remove", "Grace"), "", 'no user "Grace"'),
    ],
)
def test_a_faulty_call_changes_no_user(run, users, arguments, typed, cause):
    ada = users.add("Ada", "reader", PASSWORD)
    assert cause in run("users", *arguments, typed=typed, status=2).stderr
    assert users.all() == [ada]


def test_a_terminal_is_asked_twice(root, users, monkeypatch):
    typed = iter([PASSWORD, "four unrelated wrods", PASSWORD, PASSWORD])
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr("govharvest.cli.users.getpass", lambda _: next(typed))
    adding = "users", "add", "Ada", "--role", "admin", "--workspace", root
    assert "differ" in InProcess(root).error(*adding, status=2)
    InProcess(root)(*adding)
    assert is_password_of(users.named("Ada").password_hash, PASSWORD)


@posix_only
def test_users_added_at_once_are_all_kept_and_private(users):
    with ThreadPoolExecutor(4) as pool:
        added = set(pool.map(lambda name: users.add(name, "reader", PASSWORD), "ABCD"))
    assert set(users.all()) == added
    assert [each.stat().st_mode & 0o777 for each in (users.path, users.path.parent)] == [0o600, 0o700]


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (("--sign-in",), 2, "users add NAME --role admin"),
        (("--host", "0.0.0.0"), 2, "no users"),
        (("--name", "desk.example"), 2, "no users"),
        (("--public-url", "https://desk.example"), 2, "no users"),
        (("--sign-in", "--by", "Ada"), 2, "--by cannot"),
        (("--key", "key.pem"), 2, "needs --certificate"),
        (("--certificate", "missing.pem"), 3, "No such file"),
        (("--certificate", "govharvest.toml"), 3, "PEM"),
    ],
)
def test_serve_refuses_before_it_listens(run, monkeypatch, options, status, cause):
    monkeypatch.setattr(serving, "listen", lambda *where: pytest.fail(f"it would listen on {where}"))
    assert cause in run("serve", *options, status=status).stderr


@posix_only
def test_ctrl_c_stops_it_cleanly(run, monkeypatch):
    async def press_ctrl_c(server):
        signal.raise_signal(signal.SIGINT)
        assert server.should_exit

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with "ignore"
    monkeypatch.setattr(serving.uvicorn.Server, "main_loop", press_ctrl_c)
    assert re.fullmatch(r"The review pages are at http://127.0.0.1:\d+/ until .*\n", run("serve", "--port", 0).stderr)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@posix_only
@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_it_serves_tls_with_sign_in_until_it_is_terminated(root, users, tmp_path):
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out own.pem"
    naming = "-subj /CN=desk -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{making} {naming}".split(), cwd=tmp_path, check=True, capture_output=True)
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trust.load_verify_locations(tmp_path / "own.pem")
    users.add("Ada", "reader", PASSWORD)
    options = "--sign-in", "--port", 0, "--certificate", "own.pem", "--key", "key.pem"
    with Govharvest(tmp_path).start("serve", "--workspace", root, *options) as server:
        try:
            url = re.search(r"https://127.0.0.1:\d+", server.stderr.readline())[0]
            with httpx2.Client(base_url=url, verify=trust, trust_env=False, timeout=60) as client:
                assert client.get("/api/me").status_code == 401
                reply = client.post("/sign-in", data={"name": "Ada", "password": PASSWORD}, headers={"Origin": url})
                assert reply.headers["Set-Cookie"].endswith("; Secure")
                assert client.get("/api/me").json() == {"name": "Ada", "role": "reader"}
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()
    assert server.returncode == 0
