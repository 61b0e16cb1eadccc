"""Recognising bot walls and logins. They are reported, and never tried again or got round."""

import re
import time
from collections import Counter
from contextlib import suppress

from crawler.archiving.answers import Answer
from crawler.archiving.streams import Damaged, joined
from crawler.model import Capture
from crawler.obstacles import Obstacle
from crawler.urls import origin_of, path_of

_LOOKED_AT = 32_000
_REFUSING = (202, 401, 403, 405, 406, 429, 503)
_MOST_IN_A_ROW = 10
_LEFT_ALONE_FOR = 600  # seconds
_HEADERS = ("cf-mitigated", "x-amzn-waf-action")
# Walls put their scripts in ordinary pages too, so a page that was served must be a wall by its title or its words.
_WALL_PAGE = re.compile(
    rb"<title>\s*(?:just a moment\.\.\.|attention required!|request rejected|pardon our interruption|human verification"
    rb"|making sure you(?:'|&#39;)re not a bot|radware (?:bot manager )?captcha|are you a (?:robot|human)\?)"
    rb"|incapsula incident id"
)
_WALL_WORDS = re.compile(
    rb"captcha|challenge-platform|_incapsula_resource|errors(?:\.|&#46;)edgesuite|reference(?: #|&#32;&#35;)\d"
    rb"|verify(?:ing)? (?:that )?you are (?:a )?human|automated (?:tool|access|traffic|requests)|your support id"
)
_LOGIN_ADDRESS = re.compile(
    r"(?<![a-z])(?:log-?[io]n|sign-?[io]n|sso|saml2?|oauth2?|authorize|eauth)(?![a-z])", re.IGNORECASE
)
_LOGIN_WORDS = re.compile(r"\b(?:(?:log|sign)[ -]?[io]n|authenticat\w+|iniciar sesi[oó]n)\b", re.IGNORECASE)
_MOST_LOGIN_TEXT = 4000


def is_challenge(answer: Answer) -> bool:
    is_refusal = answer.status in _REFUSING
    if is_refusal and any(map(answer.header, _HEADERS)):
        return True
    if not is_refusal and (answer.status != 200 or answer.media_type != "text/html" or answer.body.tell() > 12_000):
        return False
    with suppress(Damaged):
        start = joined(answer.content()).read(_LOOKED_AT).lower()
        return bool(_WALL_PAGE.search(start) or (is_refusal and _WALL_WORDS.search(start)))
    return False


def is_login_address(address: str) -> bool:
    return bool(_LOGIN_ADDRESS.search(address.partition("?")[0]))


def is_login_page(capture: Capture) -> bool:
    signs = capture.signs
    is_named_so = _LOGIN_WORDS.search(f"{capture.title} {signs.heading}") or is_login_address(capture.url)
    return bool(signs.has_password and is_named_so and len(signs.text) <= _MOST_LOGIN_TEXT)


class Walled:
    """The folders whose every address has lately met a wall. Asking on would only annoy the site."""

    def __init__(self) -> None:
        self._in_a_row: Counter[str] = Counter()
        self._last_met: dict[str, float] = {}

    def note(self, capture: Capture) -> None:
        if capture.obstacle == Obstacle.CHALLENGED:
            self._in_a_row[folder := _top_folder(capture.url)] += 1
            self._last_met[folder] = time.monotonic()
        elif self._in_a_row and capture.payload:
            self._in_a_row.pop(_top_folder(capture.url), None)

    def objection(self, address: str) -> str | None:
        if not self._in_a_row or self._in_a_row[folder := _top_folder(address)] < _MOST_IN_A_ROW:
            return None
        if time.monotonic() - self._last_met[folder] >= _LEFT_ALONE_FOR:
            self._last_met[folder] = time.monotonic()  # this one alone finds out whether the wall still stands
            return None
        return f"it was not asked for, since a bot wall stopped the last {_MOST_IN_A_ROW} addresses in its folder"


def _top_folder(address: str) -> str:
    return origin_of(address) + "/".join(path_of(address).split("/")[:-1][:2])
