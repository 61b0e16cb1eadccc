"""The DOI and the web address in a reference."""

import re

from engine.metadata.values.identifiers import read_doi

_SPLIT_ADDRESS = re.compile(
    r"(?i)(https?) ?: ?/ ?/ ?|(?<=//www\.) |(?<=\b10\.) (?=\d{4,5}/)|(?<=\b10\.\d{4}/) |(?<=doi\.org/) |(?<=//doi\.) "
    r"|(?<=[a-z]/) (?=[a-z\d_-]+[/.][a-z\d])|(?<=\.) (?=(?:gov|org|com|edu)/)"
)
_URL = re.compile(r"(?i)(?:(?:https?|ftp)://|www\.)[^\s<>“”\"]{4,400}")
_LEAD = (
    r"(?:(?:also )?(?:available|retrieved|accessed|downloaded|obtenido|disponible|recuperado)\b"
    r"(?:(?! http)[^\[\]()]){0,45}?|url|online|at|from|see|\[online\]\.?)"
)
_ADDRESSES = re.compile(
    rf"(?i)[(\[]?(?:\b{_LEAD}:? ?)?[(<\[]?"
    r"(?:(?:\bdoi:? ?)?(?:(?:https?|ftp)://|www\.)|(?:\bdoi[:.]? ?(?:org/)?)?\b10\.\d{4,9}/)\S{1,400}"
)
_NOTES = re.compile(
    r"(?i)\[(?:crossref|pubmed[^\]]{0,20}|google scholar|internet|online|pmc free article)\]"
    r"|[(\[](?:last )?(?:accessed|retrieved|visited|cited)[^)\]]{0,40}[)\]]"
    r"|\b(?:pmid|pmcid|pubmed|is[bs]n)(?: pmid)?:? ?(?:pmc)?[\dX-]{4,17}\.?"
    r"|\b(?:last )?(?:accessed|retrieved)(?: on|:)? (?:\w{3,9}\.? )?\d[\w ,/-]{0,18}\d\b"
)


def mended(text: str) -> str:
    """Without the spaces that a text layer leaves in an address."""
    return _SPLIT_ADDRESS.sub(lambda found: f"{found[1]}://" if found[1] else "", text)


def find_doi(text: str) -> str | None:
    return read_doi(re.sub(r"(?i)\[(?:crossref|pubmed)", " ", text))


def find_url(text: str) -> str | None:
    """The first that is not just a DOI."""
    for found in _URL.finditer(text):
        url = found[0].rstrip(".,;:")
        for opening, closing in ("()", "[]"):
            if url.count(closing) > url.count(opening):
                url = url[: url.rindex(closing)].rstrip(".,;:")
        if "doi.org/" not in url:
            return url
    return None


def without_addresses(text: str) -> str:
    """And without the notes of when it was read and where it is indexed."""
    return " ".join(_NOTES.sub(" ", _ADDRESSES.sub(" ", text)).split())
