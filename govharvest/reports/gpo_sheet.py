"""The sheet for reporting unreported publications to GPO. It leaves the library, so it has no local path or note."""

from collections.abc import Iterator

from crawler.urls import is_web
from govharvest.reports.suggested import best_suggestion
from govharvest.reports.values import Json

VERDICTS = ("unreported", "tangible")
COLUMNS = (
    *("Title", "Publishing agency", "Publication date", "URL", "Other URLs", "Landing page", "Format", "Language"),
    *("Authors", "Edition", "Series", "Report numbers", "ISBN or ISSN", "DOI"),
    *("Suggested SuDoc stem", "Suggested item number", "Tangible version's record", "Tangible version's OCLC number"),
    *("Last seen", "Notes", "Our id"),
)


def row(line: Json) -> Json:
    urls = [file["url"] for file in line["files"] if is_web(file["url"])]
    is_online = bool(urls) and line["change"] != "vanished"
    cells = (
        " : ".join(filter(None, (line["title"], line["subtitle"]))),
        line["publisher"] or line["agency"],
        line["date"] or (line["year"] and str(line["year"])),
        urls[0] if is_online else None,
        urls[1:] if is_online else None,
        line["landing_page"] if is_online and is_web(line["landing_page"] or "") else None,
        line["format"].upper(),
        line["language"],
        line["authors"],
        line["edition"],
        line["series"],
        line["report_numbers"],
        list(filter(None, (*line["isbns"], line["issn"]))),
        line["doi"],
        _sure_suggestion(line, "stem"),
        _sure_suggestion(line, "item"),
        line["records"] if line["verdict"] == "tangible" else None,
        line["oclc_numbers"],
        line["last_seen"] if urls else None,
        " ".join(_notes(line, urls)),
        line["id"],
    )
    return dict(zip(COLUMNS, cells, strict=True))


def _sure_suggestion(line: Json, name: str) -> str | None:
    best = best_suggestion(line["suggestions"], name)
    return best["value"] if best and best["in_record"] else None


def _notes(line: Json, urls: list[str]) -> Iterator[str]:
    if line["verdict"] == "tangible":
        yield "Only a record of a tangible version was found."
    elif line["verdict"] not in VERDICTS and (alike := line["records"] or line["near"][:1]):
        yield f"The catalog has a like record: {', '.join(alike)}."
    if not urls:
        yield "No web address is known; the library has a copy."
    elif line["change"] == "vanished":
        yield f"No longer at {urls[0]} ; the library has a copy."
    if line["agency"] and urls and line["publisher"] not in (None, line["agency"]):
        yield f"Found on the site of: {line['agency']}."
    if line["review"] != "accepted":
        yield "Described by machine, and not reviewed."
