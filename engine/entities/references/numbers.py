"""What identifies a cited work: its DOI, its address and its report numbers."""

import re

from engine.metadata.values.identifiers import read_doi

_SPLIT_ADDRESS = re.compile(
    r"(?i)(https?) ?: ?/ ?/ ?|(?<=//www\.) |(?<=\b10\.) (?=\d{4,5}/)|(?<=\b10\.\d{4}/) |(?<=doi\.org/) |(?<=//doi\.) |(?<=[a-z]/) (?=[a-z\d_-]+[/.][a-z\d])|(?<=\.) (?=(?:gov|org|com|edu)/)"
)
_URL = re.compile(r"(?i)(?:(?:https?|ftp)://|www\.)[^\s<>“”\"]{4,400}")
_LEAD = (
    r"(?:(?:also )?(?:available|retrieved|accessed|downloaded|obtenido|disponible|recuperado)\b(?:(?! http)[^\[\]()]){0,45}?"
    r"|url|online|at|from|\[online\]\.?)"
)
_ADDRESSES = re.compile(
    rf"(?i)[(\[]?(?:\b{_LEAD}:? ?)?[(<\[]?(?:(?:\bdoi:? ?)?(?:(?:https?|ftp)://|www\.)|(?:\bdoi[:.]? ?(?:org/)?)?\b10\.\d{{4,9}}/)\S{{1,400}}"
)
_NOTES = re.compile(
    r"(?i)\[(?:crossref|pubmed[^\]]{0,20}|google scholar|internet|online|pmc free article|(?:cited|accessed) [^\]]{0,40})\]"
    r"|\b(?:pmid|pmcid|pubmed|is[bs]n)(?: pmid)?:? ?(?:pmc)?[\dX-]{4,17}\.?|\((?:last )?(?:accessed|retrieved|visited)[^)]{0,40}\)"
    r"|\b(?:last )?(?:accessed|retrieved)(?: on|:)? (?:\w{3,9}\.? )?\d[\w ,/-]{0,18}\d\b"
)
_CODE = (
    r"[A-Z\d]{1,12}(?:(?<=\d)[a-z]{1,2})?(?:(?:[/–—-]{1,2} ?| - (?=\d{3})|\.)[A-Z\d]{1,12}(?:(?<=\d)[a-z]{1,2})?){0,7}"
)
_KIND = (
    r"Report|Rept?\.|Paper|Pap\.|Publication|Publ?\.|Bulletin|Bull\.|Circular|Circ\.|Memorandum|Memo\.?|Note|Handbook|Handb\."
    r"|Fact Sheet|Data Series|Map|Atlas|Monograph|Standard|Manual|Document|Order|Directive|Brief|Series|Informe"
)
_QUALIFIER = (
    r"(?:Open[- ]File|Water[- ]Resources|Water[- ]Supply|Investigations?|Scientific|Professional|Prof\.|Technical|Tech\.|General"
    r"|Gen\.|Research|Res\.|Resource|Resour\.|Special|Spec\.|Miscellaneous|Misc\.|Agricultur(?:e|al)|Agric\.|Information|Working"
    r"|Contractor|Reference|Conference|Staff|Hydrologic|Economic|Advisory|Interagency|Internal|Biological|Federal|Processing|Standards|Discussion|Executive|[A-Z]{3,6})"
)
_IN_A_SERIES = re.compile(
    rf"\b(?P<series>(?:{_QUALIFIER} ){{0,4}}(?:{_KIND}))(?:,? (?:[Nn]o\.?|[Nn]umber|#))?:? ?(?:\([A-Z]{{2,6}}\) )?"
    rf"(?P<code>(?:[A-Z]{{2,8}} ){{0,2}}{_CODE})(?![\w])"
)
_CODED = re.compile(
    rf"(?<![\w./–-])(?:(?:NASA|NACA|NIST|NBS|NOAA|USDA|DOE|DOT|FHWA|ERDC|EPA|AIAA|NCES|NCJ|FIPS|NISTIR|NUREG|GAO|CRS|RFC|SAND|MMS|BOEM)"
    rf"(?: (?:[A-Z]{{1,4}}|PUB)){{0,2}} |(?=[A-Z]{{2,10}}\d{{0,4}}[/–—-])){_CODE}(?: Rev\.? ?\d)?(?!\w)"
)
_NO_REPORT = re.compile(
    r"(?:COVID|SARS|HIV|IL|CD|MERS|ICD|DSM|GPT|CIFAR|IEEE|ACM|AC|SMC|PAMI|IT|ISBN|ISSN|DOI|PMC|LNCS|MCF|UTF|MDA)\b.*"
    r"|\D+ (?:19|20)\d\d(?:[–-](?:19|20)\d\d)?|[A-Z]+[–—-](?:19|20)\d\d"
)
_DESIGNATION = re.compile(
    rf"(?:Draft )?(?P<body>(?:[A-Z][A-Za-z.]+ (?:(?:of|and|on|for) )?){{0,8}}?)"
    rf"(?P<number>(?:(?:{_QUALIFIER} ){{0,4}}(?:{_KIND}|Instruction|Public Law)(?: No\.| \([A-Z]{{2,6}}\))?"
    rf"|(?<!.)[A-Z]{{3,6}}(?: [A-Z]{{1,3}})?) (?=[A-Z-]{{0,6}}\d){_CODE})"
    r"(?:[.,]? (?:Rev(?:ision|\.)?|Chg|Change|Version) \d{1,2})?(?: \([^()]{1,20}\))?[,.:] (?=[A-Z“\"])"
)


def read_designation(text: str) -> re.Match[str] | None:
    """A standard or a directive is cited by its number first. The groups are `body` and `number`."""
    found = _DESIGNATION.match(text)
    is_year = found and re.search(r" (?:19|20)\d\d[A-Za-z]?$", found["number"])
    return (
        None if not found or is_year or re.search(r"[a-z]{3}\. |\b[A-Z]{1,2}\. [A-Z][a-z]+\.", found["body"]) else found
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


def find_report_numbers(text: str) -> list[tuple[int, int, str]]:
    """Each with its start and end. A series is named only where the number would say nothing without it."""
    found = []
    for match in _IN_A_SERIES.finditer(text):
        code = _closed_up(match["code"])
        is_year = re.fullmatch(r"(?:FY ?)?(?:19|20)\d\d(?:-(?:19|20)\d\d)?", code) and not re.search(
            r"No|Survey $", text[max(match.start() - 7, 0) : match.start()] + match[0] * ("No" in match[0])
        )
        is_volume = (
            re.match(r" ?\(\d{1,2}\)|[:,] ?\d+ ?[–-] ?\d|:\d", text[match.end() : match.end() + 14]) and code.isdigit()
        )
        if re.search(r"\d", code) and not is_year and not is_volume:
            stands_alone = re.match(r"[A-Z]{2,}\d*[ /-].*\d\d", code) and not match["series"].split()[0].isupper()
            found.append((match.start(), match.end(), code if stands_alone else f"{match['series']} {code}"))
    for match in _CODED.finditer(text):
        code = _closed_up(match[0])
        is_long_enough = sum(map(str.isdigit, code)) >= (2 if len(re.findall("[/ -]", code)) > 1 else 3)
        if (
            is_long_enough
            and not _NO_REPORT.fullmatch(code)
            and not any(start < match.end() and match.start() < end for start, end, _ in found)
        ):
            found.append((match.start(), match.end(), code))
    return sorted(found)


def _closed_up(code: str) -> str:
    return re.sub(r"(?<=[/-]) | (?=-)", "", re.sub(r"[–—-]+", "-", code))
