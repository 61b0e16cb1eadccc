"""GROBID's TEI as a header and references."""

import re
from collections.abc import Iterable

from lxml import etree

from engine.entities.model import Header, Proposed, Reference
from engine.errors import TryAgain
from engine.metadata.values.identifiers import read_doi
from engine.reading.cleaning import clean

Element = etree._Element
_TEI = "http://www.tei-c.org/ns/1.0"


def read_tei(tei: bytes) -> Proposed:
    """Raises TryAgain."""
    if not tei.strip():
        return Proposed()
    try:
        root = etree.fromstring(tei.lstrip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise TryAgain("GROBID's reply is not whole XML") from error
    if root.tag != f"{{{_TEI}}}TEI":
        raise TryAgain("the server's reply is not TEI, so it may not be GROBID")
    header = next(iter(_all(root, "teiHeader")), root)
    references = map(_reference, _all(root, "text//listBibl/biblStruct"))
    return Proposed(_header(header), tuple(each for each in references if each.text))


def _header(header: Element) -> Header:
    source = "fileDesc/sourceDesc/biblStruct"
    authors = _all(header, f"{source}/analytic/author")
    return Header(
        title=_first(header, "fileDesc/titleStmt/title"),
        authors=_names(authors),
        affiliations=_distinct(_affiliation(each) for author in authors for each in _all(author, "affiliation")),
        emails=_distinct(_text(each) for author in authors for each in _all(author, "email")),
        venue=_first(header, f"{source}/monogr/title"),
        year=_year(header, "fileDesc//date[@type='published']"),
        doi=read_doi(_first(header, f"{source}//idno[@type='DOI']") or ""),
        abstract=" ".join(_abstract(header)) or None,
        keywords=_distinct(map(_text, _all(header, "profileDesc//keywords/term"))),
    )


def _abstract(header: Element) -> list[str]:
    """With the headings of a structured one, which its sentences may follow with no space."""
    names = {f"{{{_TEI}}}{name}" for name in ("head", "p")}
    parts = (each for each in _all(header, "profileDesc/abstract//*") if each.tag in names)
    return [text for each in parts if (text := " ".join(map(_text, _all(each, "s"))) or _text(each))]


def _affiliation(affiliation: Element) -> str:
    for raw in _all(affiliation, "note[@type='raw_affiliation']"):
        return clean("".join([raw.text or "", *(label.tail or "" for label in raw)]))
    return ", ".join(filter(None, map(_text, [*_all(affiliation, "orgName"), *_all(affiliation, "address/*")])))


def _reference(entry: Element) -> Reference:
    own, holder = _first(entry, "analytic/title"), _first(entry, "monogr/title")
    # With no article's title, a book's is the work's own, and a journal's is not.
    title = own or _first(entry, "monogr/title[@level='m']")
    authors = _names(_all(entry, "analytic/author") or _all(entry, "monogr/author"))
    year = _year(entry, "monogr/imprint/date")
    described = ". ".join(filter(None, (", ".join(authors), own, holder, str(year or ""))))
    return Reference(
        text=_first(entry, "note[@type='raw_reference']") or described,
        authors=authors,
        title=title,
        year=year,
        venue=holder if holder != title else None,
        volume=_scope(entry, "volume"),
        issue=_scope(entry, "issue"),
        pages=_scope(entry, "page"),
        publisher=_first(entry, "monogr/imprint/publisher") or _first(entry, "monogr/respStmt/orgName"),
        doi=read_doi(_first(entry, ".//idno[@type='DOI']") or ""),
        url=next((clean(each.get("target", "")) for each in _all(entry, ".//ptr[@target]")), None),
    )


def _scope(entry: Element, unit: str) -> str | None:
    for scope in _all(entry, f"monogr/imprint/biblScope[@unit='{unit}']"):
        return _text(scope) or clean("–".join(filter(None, (scope.get("from"), scope.get("to"))))) or None
    return None


def _names(authors: list[Element]) -> tuple[str, ...]:
    """An author may be nothing but an affiliation."""
    persons = (person for author in authors for person in _all(author, "persName") if _first(author, "*/surname"))
    return _distinct(" ".join(map(_name_part, [*_all(each, "forename"), *_all(each, "surname")])) for each in persons)


def _name_part(part: Element) -> str:
    return f"{text}." if len(text := _text(part)) == 1 else text


def _year(within: Element, path: str) -> int | None:
    years = (re.match("(?:1[5-9]|20)[0-9]{2}", each.get("when", "")) for each in _all(within, path))
    return next((int(year[0]) for year in years if year), None)


def _all(within: Element, path: str) -> list[Element]:
    return within.findall(path, {"": _TEI})


def _first(within: Element, path: str) -> str | None:
    return next(filter(None, map(_text, _all(within, path))), None)


def _text(element: Element) -> str:
    return clean("".join(element.itertext()))


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))
