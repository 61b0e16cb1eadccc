"""Pairs of files that look alike, and that one sign tells apart."""

from dataclasses import replace

import pytest

from engine.context import Agency, Context
from tests.scope_rules.test_shipped_examples import outsider, page, paper

TO_CONGRESS = ("The Honorable Ana Ruiz", "United States Senate", "Dear Senator Ruiz:")
TO_A_PILOT = ("Ms. Ana Ruiz", "Dear Ms. Ruiz:")
AUDITOR = "Office of Inspector General, U.S. Department of Commerce"
COVERING = ("To: The Director", "From: The Auditor", "Our final report on silt is attached.")
REPRINT = ("Journal homepage: silt.example", "© 2019 Ellery Press")
SPONSOR = "The survey was supported by the Harbor Survey Bureau."
STATE = "Maine Department of Commerce"
OWNER = "U.S. Department of Commerce"
AT_COMMERCE = Context(agency=Agency(OWNER))
APPOINTED = "Ana Ruiz was appointed harbor master in 2019."
PROMPTS = ("[Insert port name] will dredge.", "Call [name of pilot].", "Begin on [enter the date].")
TURNS = [("Previous", "6.html"), ("Contents", "toc.html")]

PAIRS = {
    "numbered letter to Congress": (
        ("in", paper("Silt", *TO_CONGRESS, pages=6).numbered()),
        ("out", paper("Silt", *TO_A_PILOT, pages=6).numbered()),
    ),
    "numbered audit under a memorandum": (
        ("in", paper("Silt", *COVERING, head=AUDITOR, pages=6).numbered()),
        ("out", paper("Silt", *COVERING, head=AUDITOR, pages=2).numbered()),
    ),
    "sponsor named at the end": (
        ("special", outsider("Silt", *REPRINT, pages=9, last=[SPONSOR])),
        ("out", outsider("Silt", *REPRINT, pages=9)),
    ),
    "card needed for one document": (
        ("special", page("Order 14", "A PIV card is required to open this directive.", paragraphs=0)),
        ("out", page("Visitors", "A PIV card is required to open this gate.", paragraphs=0)),
    ),
    "section of a regulation": (
        ("out", page("12.40 Dredging", paragraphs=40, last=["[61 FR 100, May 4, 1996]"])),
        ("part", page("12.40 Dredging", paragraphs=40)),
    ),
    "alert with readers' comments": (
        ("out", page("Silt", "Consumer Alert").with_heading("Leave a reply")),
        ("in", page("Silt", "Consumer Alert")),
    ),
    "prompts in brackets": (("out", paper("Silt Plan", *PROMPTS)), ("in", paper("Silt Plan Guide", *PROMPTS))),
    "state's plan": (
        ("out", replace(outsider(STATE, "Silt Plan", f"Submitted to the {OWNER}"), context=AT_COMMERCE)),
        ("in", replace(paper("Silt Plan", STATE), context=AT_COMMERCE)),
    ),
    "biography": (
        ("out", paper("Ana Ruiz", APPOINTED, pages=1, last=["She earned a degree in law."])),
        ("in", paper("Silt", pages=1, last=["She earned a degree in law."])),
    ),
    "company's imprint": (
        ("out", outsider("Silt Pump", last=["Manufactured by Ellery Docks, Inc."])),
        ("in", paper("Silt Pump", last=["Manufactured by Ellery Docks, Inc."])),
    ),
    "series number in a title": (
        ("in", page("Harbor Brief 9: Silt", paragraphs=30)),
        ("out", page("Harbor Brief 2019: Silt", paragraphs=30)),
    ),
    "how to cite it": (
        ("in", page("Silt", paragraphs=60, last=["References", "Cite this note as Ruiz (2019)."])),
        ("out", page("Silt", paragraphs=60, last=["References"])),
    ),
    "short section of a handbook": (
        ("part", page("Pilots' Handbook, 507", paragraphs=3, links=TURNS)),
        ("out", page("Pilots' Handbook, 507", paragraphs=3)),
    ),
    "site's own policy": (
        ("out", page("Privacy Policy", paragraphs=120)),
        ("in", page("Dredging Policy", paragraphs=120)),
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_one_sign_tells_them_apart(shipped, name):
    for scope, example in PAIRS[name]:
        decision = example.judged_by(shipped)
        assert decision.scope == scope, decision.reasons
