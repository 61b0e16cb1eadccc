"""Report numbers that only a federal body gives."""

import re
from collections.abc import Iterator

from engine.metadata.corporate.authorities import Authorities
from engine.metadata.values.places import is_state

# Other bodies go by these too, such as the National Research Council and the Electronic Industries Alliance.
AMBIGUOUS = re.compile(
    "ACF|ARS|B[EI]A|BTS|CBP|C[MR]S|DEA|DOT|EIA|ERS|F[CE]C|FNS|F[RT]A|IHS|NPS|NRC|[NST]SA|OCC|SBA|SEC"
)
_SERIES = (
    "Special|Spec|Technical|Tech|Interagency|Internal|Contractor|Conference|Reference|Research|Res|General|Gen|Staff"
    "|Open-File|Open File|Professional|Prof|Scientific|Investigations|Water-Supply|Water-Resources|Data|Fact|Advisory"
    "|Report|Rept?|Publication|Publ?|Memorandum|Memo|Note|Paper|Pap|Bulletin|Bull|Circular|Circ|Handbook|Monograph"
    "|Series|Sheet|Manual|Guide|Standard|Order|Directive|Instruction|Policy|Translation|Atlas|Document|No"
)
_TAIL = r"(?:,?\ (?:Annex|Part|Volume|Vol\.)\ (?:\d\d?|[A-Z]|[IVX]{2,4})\b)?(?:,?\ ?(?i:rev\.?|revision)\ ?\d\d?\b)?"
_CODE = rf"[A-Z]{{0,6}}\d[\dA-Za-z]{{0,11}}(?:(?:[-–/]|\.(?!(?:19|20)\d\d\b))[\dA-Z][\dA-Za-z]{{0,11}}){{0,6}}{_TAIL}"
_BETWEEN = r"(?:\ ?[-–—/]{1,2}\ ?|\ )"
_UNDER_A_BODY = re.compile(
    rf"(?<![\w/-])(?P<body>[A-Z]{{3,6}})(?P<series>(?:\ (?:{_SERIES})\.?){{0,4}})(?:\ \([A-Z]{{2,6}}\))?"
    rf"(?P<letters>(?:{_BETWEEN}[A-Z&]{{1,8}}\.?){{0,4}}?)(?P<joint>{_BETWEEN})(?P<code>{_CODE})"
)
_OF_ITS_OWN = re.compile(
    r"(?<![\w/-])(?:"
    r"SAND\ ?(?=\d\d(?:\d\d)?[-–]\d{4})|LA-(?:UR[- ]?)?(?=\d)|AD[- ]?[AB]?[- ]?(?=\d{6}\b)|PB[- ]?(?=\d{2,4}-\d{6})"
    r"|(?:NISTIR|NBSIR|NCJ|FIPS(?:\ P(?:UB|ub)\.?)?)[- ]?|(?:DOT[- ]HS[- ](?:\d{3}\ (?=\d{3}))?)|AP-(?=42\b)"
    r"|E[MRP]\ (?=11\d\d-\d)"
    r"|(?:NUREG|UCRL|UCID|ANL|BNL|LBL|PNL|SERI|WSRC|INEEL|INEL|NSRDS|FERMILAB|AFRL|AEDC|NSWC|NAVFAC|ERDC/[A-Z]{2,5}"
    r"|(?:AF[A-Z]{2,4}|WRDC|WADC|RADC|ASD|ESD|WL)-T[RMN]"
    r"|DOT/[A-Z]{2,5}|DOT-[A-Z]{3,5}|ARL-[TMS]R|NTSB|GTR|RMRS|PNW|MIL-(?:STD|HDBK)|OCS\ Study\ (?:MMS|BOEM))"
    rf"(?:(?:[-–/][A-Z]{{1,8}}){{1,3}}{_BETWEEN}|[-–/]|(?<=NUREG)\ |(?<=MMS)\ |(?<=BOEM)\ )"
    r"|Federal\ Information\ Processing\ Standards?\ (?:\(FIPS\)\ )?Publication\ "
    r"|NBS\ (?:(?:Special|Technical|Tech\.|Spec\.)\ )?(?:Publication|Publ?\.|Note|Monograph|Handbook|Circular|SP|TN)\ "
    r"|[HS]\.\ ?(?:Rept?|Hrg|Prt|Doc)\.\ (?:No\.\ )?(?=\d{2,3}[-–]\d)"
    rf"){_CODE}"
)
_OF_CRS = re.compile(r"\b(?:R[LS]?|I[FN]|LSB)\d{5}\b")
_OF_A_SERIES = re.compile(
    rf"(?:(?:{_SERIES})\.?,?\ ){{1,5}}(?:\([A-Z]{{2,6}}\)\ )?"
    rf"(?:[A-Z]{{1,6}}[- ]){{0,3}}(?P<code>{_CODE})"
)
_YEAR = re.compile(r"(?:FY)?(?:1[89]|20)\d\d[a-z]?(?:[-–/](?:19|20)\d\d)?")
_NO_REPORT = re.compile(r"(?i)(?:grant|contract|award|docket|agreement|project)s?(?: no\.?| number)?:? #?$")
_AS_A_SUBJECT = re.compile(r"\b(?:for|of|on|to|with|under|by) (?:the )?$")
_DOCKET = re.compile(r"EPA-(?:HQ|R\d\d)-")


def federal_numbers(text: str, authorities: Authorities) -> list[str]:
    found = [*_under_a_body(text, authorities), *_OF_ITS_OWN.finditer(text)]
    found += _OF_CRS.finditer(text) if "Congressional Research" in text else ()
    kept: list[re.Match[str]] = []
    for each in sorted(found, key=lambda each: each.start()):
        is_within = kept and each.start() < kept[-1].end()
        if not (is_within or is_of_no_report(each[0], text)):
            kept.append(each)
    return list(dict.fromkeys(each[0] for each in kept))


def is_of_no_report(number: str, text: str) -> bool:
    """It is that of a contract, a grant or a docket."""
    return bool(_DOCKET.match(number) or _NO_REPORT.search(text.partition(number)[0][-30:]))


def is_the_subject(number: str, title: str | None) -> bool:
    """As in "Comments on FIPS 140"."""
    return bool(title and number in title and _AS_A_SUBJECT.search(title.partition(number)[0]))


def series_numbers(text: str) -> list[str]:
    """Such as "Open-File Report 98-123", which is federal only if its issuer is."""
    found = (each for each in _OF_A_SERIES.finditer(text) if not _YEAR.fullmatch(each["code"]))
    return [each[0] for each in found if not each[0].startswith("No")][:1]


def _under_a_body(text: str, authorities: Authorities) -> Iterator[re.Match[str]]:
    for found in _UNDER_A_BODY.finditer(text):
        body, letters, code = found["body"], re.findall("[A-Z]+", found["letters"]), found["code"]
        if not authorities.by_abbreviation(body) or _YEAR.fullmatch(code) or len(re.findall(r"\d", code)) < 2:
            continue
        is_a_states = body == "FHWA" and letters and letters[0] != "SA" and is_state(letters[0])
        is_telling = (
            found["series"] or letters or found["joint"] != " " or body == "FEMA" or re.search(r"^[A-Z]|[-.]", code)
        )
        is_anyones = AMBIGUOUS.fullmatch(body) and not (body == "CRS" and found["series"])
        if is_telling and not (is_a_states or is_anyones):
            yield found
