"""ISBN, ISSN and DOI. A wrong check digit shows a misreading, so such a number is never given."""

import re

_DASH = "[‐‑–—−-]"
_ISBN = re.compile(rf"(?<!\d)(?=((?:97[89](?:{_DASH}| )?)?\d(?:(?:{_DASH}| )?\d){{8}}(?:{_DASH}| )?[\dX])(?!\d))", re.I)
_ISBN_LABEL = re.compile(rf"(?i)ISBN(?:{_DASH}| )?1[03]\b(?!{_DASH})")
_ISSN = re.compile(rf"(?<![\d-])(\d{{4}}) ?{_DASH}? ?(\d{{3}}[\dX])(?![\d-])", re.IGNORECASE)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]{1,200}")


def read_isbns(text: str) -> tuple[str, ...]:
    """Without hyphens, as a catalog holds them."""
    text, isbns, end = _ISBN_LABEL.sub("ISBN", text), [], 0
    for match in _ISBN.finditer(text):
        digits = re.sub(r"[^\dX]", "", match[1].upper())
        if match.start() >= end and _is_isbn(digits):
            isbns.append(digits)
            end = match.end(1)
    return tuple(dict.fromkeys(isbns))


def read_issn(text: str) -> str | None:
    found = (f"{first}-{second.upper()}" for first, second in _ISSN.findall(text))
    return next((issn for issn in found if _checks_modulo_11(issn.replace("-", ""))), None)


def read_doi(text: str) -> str | None:
    """Bare and in lower case."""
    if not (match := _DOI.search(re.sub(r"(?<=[/-])\s*\n\s*", "", text).replace("%2F", "/"))):
        return None
    doi = match[0].rstrip(".,;:")
    for opening, closing in ("()", "[]", "<>"):
        if doi.count(closing) > doi.count(opening):
            doi = doi[: doi.rindex(closing)].rstrip(".,;:")
    return None if doi.endswith("/") else doi.lower()


def _is_isbn(digits: str) -> bool:
    if len(digits) == 10:
        return not re.match("97[89][01]", digits) and _checks_modulo_11(digits)
    return digits.isdigit() and sum(int(digit) * (1, 3)[place % 2] for place, digit in enumerate(digits)) % 10 == 0


def _checks_modulo_11(digits: str) -> bool:
    values = [10 if digit == "X" else int(digit) for digit in reversed(digits)]
    return len(set(digits)) > 1 and sum(weight * value for weight, value in enumerate(values, 1)) % 11 == 0
