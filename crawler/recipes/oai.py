"""A recipe for an OAI-PMH repository."""

from dataclasses import dataclass

from lxml import etree

from crawler.model import Link
from crawler.recipes.model import Results, Step
from crawler.recipes.paging import Progress, digest, go_on
from crawler.recipes.queries import with_query
from crawler.recipes.reading import Unreadable, brief, check_size, item_links
from crawler.urls import is_web

_VERB = ("verb", "ListRecords")
_DUBLIN_CORE = ("http://purl.org/dc/elements/1.1/", "http://purl.org/dc/terms/")
# XML forbids these, but they come with abstracts pasted from PDFs, and one would cost the rest of the list.
_CONTROLS = bytes(code for code in range(0x20) if code not in b"\t\n\r")


@dataclass(frozen=True, slots=True)
class OaiRecipe:
    name: str
    url: str
    sets: tuple[str, ...]
    since: str
    until: str
    metadata_prefix: str
    max_pages: int

    def first_steps(self) -> list[Step]:
        common = [_VERB, ("metadataPrefix", self.metadata_prefix), ("from", self.since), ("until", self.until)]
        queries = ([pair for pair in [*common, ("set", name)] if pair[1]] for name in self.sets or [""])
        return [Step(self.name, with_query(self.url, query), state=Progress().state) for query in queries]

    def read(self, step: Step, data: bytes, charset: str | None) -> Results:
        try:
            return self._read(Progress.of(step), _parse(data))
        except Unreadable as error:
            return Results(problem=str(error))

    def _read(self, progress: Progress, root: etree._Element) -> Results:
        errors = root.findall("{*}error")
        for error in errors:
            if (code := error.get("code", "an error")) != "noRecordsMatch":
                raise Unreadable(brief(f"the repository answered {code}: {_text(error)}").removesuffix(":"))
        if errors:
            return Results()
        listed = root.find("{*}ListRecords")
        if listed is None:
            raise Unreadable('the answer has no "ListRecords"')
        records = [record for record in listed.iterfind("{*}record") if not _is_deleted(record)]
        links = tuple(dict.fromkeys(link for record in records for link in self._links(record)))
        problem = "no record has a web address in dc:identifier or dc:relation" if records and not links else None
        token = (listed.findtext("{*}resumptionToken") or "").strip()
        if not token:
            return Results(links, problem=problem)
        if progress.has_seen(digest(token)):
            return Results(links, problem="the repository repeated a resumption token, so the list may be incomplete")
        following = Step(self.name, with_query(self.url, [_VERB, ("resumptionToken", token)]))
        return go_on(links, following, progress.turned(digest(token)), self.max_pages, problem)

    def _links(self, record: etree._Element) -> list[Link]:
        references = [value for value in _values(record, "identifier", "relation") if is_web(value.lower())]
        title = next(iter(_values(record, "title")), "")
        return item_links(self.url, references, title, " ".join(_values(record, "description", "abstract")))


def _parse(data: bytes) -> etree._Element:
    check_size(data)
    if b"\0" not in data[:4]:  # not UTF-16
        data = data.translate(None, _CONTROLS).lstrip()
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        raise Unreadable("the answer is not well-formed XML") from None
    if str(root.tag).rpartition("}")[2] != "OAI-PMH":
        raise Unreadable("the answer is not OAI-PMH")
    if root.getroottree().docinfo.doctype:  # its entities would still be expanded in attributes
        raise Unreadable("the answer has a DOCTYPE, which OAI-PMH does not use")
    return root


def _is_deleted(record: etree._Element) -> bool:
    return record.find("{*}header[@status='deleted']") is not None


def _values(record: etree._Element, *names: str) -> list[str]:
    tags = [f"{{{namespace}}}{name}" for namespace in _DUBLIN_CORE for name in names]
    elements = (element for metadata in record.iterfind("{*}metadata") for element in metadata.iter(tags))
    return list(filter(None, map(_text, elements)))


def _text(element: etree._Element) -> str:
    return "".join(element.itertext()).strip()
