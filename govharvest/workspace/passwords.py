"""Passwords and tokens, and the hashes that are kept in their place."""

import hashlib
import secrets
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from govharvest.errors import WrongCall

SHORTEST, LONGEST = 12, 256
HASHER = PasswordHasher()  # argon2id over 64 MB, as RFC 9106 advises


def hashed_password(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise WrongCall(f"A password must have {SHORTEST} to {LONGEST} characters; a few unrelated words will do.")
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in password):
        raise WrongCall("A password must be text in UTF-8 with no control characters, so that it can be typed.")
    return HASHER.hash(_normal(password))


def is_password_of(hashed: str, password: str) -> bool:
    try:
        return len(password) <= LONGEST and HASHER.verify(hashed, _normal(password))
    except (VerificationError, InvalidHashError):
        return False


def new_token() -> str:
    return secrets.token_hex(32)


def hashed_token(token: str) -> str:
    """A token is too random to be guessed, so a quick hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def _normal(password: str) -> str:
    """Keyboards differ in how they spell an accented letter."""
    return unicodedata.normalize("NFKC", password)
