import pytest

from govharvest.errors import WrongCall
from govharvest.review.access.exposure import exposure_of, origin_of


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "[::1]", "LocalHost"])
def test_loopback_needs_no_sign_in_and_no_caution(host):
    exposure = exposure_of(host, ["localhost"])
    assert not exposure.reaches_others
    assert exposure.cautions() == []


@pytest.mark.parametrize(
    ("given", "is_encrypted", "is_overheard"),
    [
        ({"host": "0.0.0.0"}, False, True),
        ({"host": "::"}, False, True),
        ({"host": "0"}, False, True),
        ({"host": "192.0.2.7"}, False, True),
        ({"host": "localhost.example"}, False, True),
        ({"host": "192.0.2.7", "tls": True}, True, False),
        ({"host": "192.0.2.7", "public_url": "https://desk.example"}, True, True),
        ({"host": "127.0.0.1", "names": ["desk.example"]}, False, True),
        ({"host": "127.0.0.1", "public_url": "http://desk.example", "tls": True}, False, True),
        ({"host": "127.0.0.1", "public_url": "https://desk.example/"}, True, False),
    ],
)
def test_any_other_address_or_name_needs_sign_in(given, is_encrypted, is_overheard):
    exposure = exposure_of(**given)
    assert exposure.reaches_others
    assert exposure.is_encrypted == is_encrypted
    assert any("unencrypted" in each for each in exposure.cautions()) == is_overheard


def test_listening_everywhere_does_not_answer_to_every_name():
    nameless, named = exposure_of("0.0.0.0"), exposure_of("0.0.0.0", ["Desk.Example"], tls=True)
    assert "--name" in nameless.cautions()[0]
    assert [named.answers_to(each) for each in ("desk.example", "other.example", "0.0.0.0")] == [True, False, False]
    assert named.address(8443) == "https://desk.example:8443/"
    assert exposure_of("::1").address(80) == "http://[::1]/"


def test_an_https_proxy_does_not_trust_plain_http_under_its_name():
    exposure = exposure_of("127.0.0.1", public_url="https://desk.example")
    assert exposure.origins(origin_of("http://desk.example")) == {origin_of("https://desk.example:443")}


@pytest.mark.parametrize(
    "given",
    [
        {"host": ""},
        {"names": ["*"]},
        {"names": ["desk.example:80"]},
        {"public_url": ""},
        {"public_url": "desk.example"},
        {"public_url": "https://desk.example/desk"},
        {"public_url": "https://desk.example:99999"},
    ],
)
def test_a_faulty_name_is_refused(given):
    with pytest.raises(WrongCall, match="must be"):
        exposure_of(**{"host": "127.0.0.1"} | given)
