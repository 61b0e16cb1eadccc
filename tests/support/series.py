"""Three of the invented Tide Notes, whose banner passes for their title until a template says otherwise."""

from tests.support.covers import cover_pdf
from tests.support.pdfs import PROSE

ISSUES = [
    (["Slack water at the bar"], "Maria T. Okafor", "March 2021"),
    (["Eddies behind the breakwater and", "their effect on small craft"], "Daniel Reyes", "June 2022"),
    (["Spring tides of the inner basin"], "Helen Marsh and Paul Weber", "October 2023"),
]


def note_cover(number):
    title, authors, date = ISSUES[number - 1]
    below = 230 + 17 * len(title)
    return [
        (60, "Soundings from the Outer Harbor", 30, True),
        (110, f"Harbor Survey Bureau Tide Note {number}", 10),
        *((200 + 17 * at, line, 14, True) for at, line in enumerate(title)),
        (below, authors, 11),
        (below + 30, f"Issued: {date}", 11),
        (700, "U.S. Department of Commerce", 9),
    ]


def _note(number):
    text = [(100 + 14 * at, f"{ISSUES[number - 1][0][0]} {at}: {line[:60]}") for at, line in enumerate(PROSE)]
    return cover_pdf(note_cover(number), *([(70, each, 14, True), *text] for each in ("Abstract", "References")))


NOTES = {f"note-{number}.pdf": _note(number) for number in (1, 2, 3)}
