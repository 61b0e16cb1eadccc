"""Whose work it is, why a person must look at it, and whether it is for the catalog only."""

import re
from dataclasses import replace

import pytest

from engine.context import Context
from engine.reading.document import Line
from scope_rules.fields import subject_of
from tests.scope_rules.test_shipped_examples import IMPRINT, outsider, page, paper

THESIS = ("A thesis submitted in partial fulfillment", "for the degree of Master of Science")
FUNDED = "This work was funded by the U.S. Department of Commerce."
OUTLINE = ("1. PURPOSE. To say how.", "2. SCOPE. All staff.", "3. POLICY. Ask first.")
BORN = [f"Ruiz, Ana 4/{day}/1971" for day in range(1, 7)]


@pytest.mark.parametrize(
    ("federal", "example"),
    [
        (True, paper("Silt Report")),
        (True, outsider("Silt Report", "U.S. Geological Survey")),
        (True, outsider("Silt Report", last=["Office of Tides", "Washington, DC 20230"])),
        (True, outsider("Silt Report", "University of Port Ellery", FUNDED)),
        (True, outsider("Silt Report", "Ellery Docks, Inc.", "Prepared for the Harbor Survey Bureau")),
        (True, outsider("Silt Report", "Maine Department of Marine Resources", FUNDED)),
        (True, outsider("State of Maine", "Flood Study", IMPRINT)),
        (True, outsider("Silt", "Naval Postgraduate School", *THESIS)),
        (True, paper("Audit of Ellery Docks, Inc.")),
        (True, page("Silt")),
        (True, replace(page("Silt"), context=Context("https://www.usgs.gov/silt"))),
        (None, replace(page("Silt"), context=Context("https://ellery.example/silt"))),
        (None, outsider("Silt Report")),
        (False, outsider("Silt Report", "Maine Department of Marine Resources")),
        (False, outsider("Silt Plan", "State of Maine", "Submitted to", IMPRINT)),
        (False, outsider("City of Port Ellery", "Silt Report")),
        (False, outsider("Ministerio de Puertos", "Informe anual")),
        (False, outsider("Government of Ellery", "Silt Report")),
        (False, outsider("Silt Report", "Universidad de Puerto Ellery")),
        (False, outsider("Silt", *THESIS)),
        (False, outsider("Silt", "Received 4 May; accepted 9 June", "Abstract", "Introduction")),
        (False, outsider("Technical Proposal")),
        (False, outsider("Boaters United", "Dear Ms. Ruiz:", "We welcome the opportunity to comment on the rule.")),
        (False, outsider("Pilots Association", "May 4, 2021", IMPRINT, "Dear Ms. Ruiz:")),
        (False, page("Silt Fact Sheet").at("https://www.ports.state.me.us/silt")),
    ],
)
def test_whether_it_is_federal(shipped, federal, example):
    decision = example.judged_by(shipped)
    assert decision.federal is federal, decision.reasons
    assert federal is not False or decision.scope == "out"


def test_a_reprint_names_its_issuer(shipped):
    decision = paper("Ports", "AGENCY: Bureau.", "ACTION: Rule.", "SUMMARY: Dredging.").judged_by(shipped)
    assert (decision.scope, decision.issuer, decision.other_issuer) == ("out", "Office of the Federal Register", True)


CAUSES = {
    "copyright notice": [paper("Silt Study", "© 2019 Ellery Press", FUNDED)],
    "official use only": [
        paper("Port Plan", "For Internal Use Only"),
        paper("Plan del puerto", "Solo para uso oficial"),
        outsider("CUI", IMPRINT),
        paper("Port Plan", "Sensitive But Unclassified"),
        paper("Port Plan", "Deliberative – Do Not Cite"),
        paper("Port Plan", "Distribution authorized to federal agencies only."),
        paper("Port Plan").having(watermarks=("FOR OFFICIAL USE ONLY",)),
        paper("Order 14", "This order is not available to the public.", body=(), pages=1),
    ],
    "classification marking": [
        paper("Port Plan", "TOP SECRET//NOFORN"),
        paper("Order 14", "This order is classified.", body=(), pages=1),
    ],
    "login wall": [
        page("Silt Report", "Sign in to read the full report.", paragraphs=0),
        page("Informe", "Inicie sesión para ver este documento.", paragraphs=0),
    ],
    "personal data": [
        paper("Claim", "Ana Ruiz, SSN: 512-44-8071"),
        paper("Reclamación", "Número de Seguro Social: 512-44-8071"),
        paper("Crew", "Name Date of Birth", *BORN),
        paper("Crew", "Contains PII"),
        paper("Crew", "Privacy Act Data"),
    ],
    "draft watermark": [paper("Silt Report").having(watermarks=(word,)) for word in ("DRAFT", "BORRADOR")],
    None: [
        paper("Benefits Guide", "Write it as SSN: 123-45-6789."),
        paper("Benefits Guide", "For example, SSN 512-44-8071."),
        paper("Benefits Guide", "Call Social Security at 800-555-0100."),
        paper("Claim", "SSN: ___-__-____", "Date of birth: __/__/____", "Privacy Act Statement"),
        paper("Claim", "For Official Use Only").having(form_fields=30),
        paper("Records Guide", "A file that contains PII must be locked away."),
        paper("Records Guide", "Papers that are pre-decisional, and those that are", "deliberative, may be withheld."),
        paper("Port Guide", last=["Acronyms", "FOUO", "For Official Use Only"]),
        paper("Port History", "SECRET//NOFORN", "Declassified in 2009"),
        paper("Ice: What You Need to Know", body=(), pages=1),
        paper("Silt Plan", "Issued for public comment").having(watermarks=("DRAFT",)),
        outsider("Silt Study", "Ellery Docks, Inc.", "© 2019 Ellery Docks"),
    ],
}


@pytest.mark.parametrize(("cause", "example"), [(cause, each) for cause in CAUSES for each in CAUSES[cause]])
def test_cause_of_special(shipped, cause, example):
    decision = example.judged_by(shipped)
    assert (decision.scope == "special", decision.cause) == (cause is not None, cause), decision.reasons


def test_every_special_rule_has_one_of_the_causes_and_none_is_a_veto(shipped):
    assert {rule.cause for rule in shipped.rules if rule.sign_of == "special"} == set(CAUSES) - {None}
    assert not any(rule.veto for rule in shipped.rules)
    assert sum(abs(rule.weight) for rule in shipped.rules) < 1000


def test_personal_data_stays_out_of_the_evidence(shipped):
    for example in CAUSES["personal data"][:3]:
        assert not re.search(r"Ruiz|512|1971", str(example.judged_by(shipped).reasons))


def test_a_stamped_draft_for_comment_is_accepted_with_doubt(shipped):
    decision = paper("Silt Plan", "Issued for public comment").having(watermarks=("DRAFT",)).judged_by(shipped)
    assert (decision.scope, decision.kind, decision.sure) == ("in", "draft", False)


@pytest.mark.parametrize(
    ("catalog_only", "example"),
    [
        (True, paper("Telework", *OUTLINE)),
        (True, paper("Personal Property Manual")),
        (True, paper("Manual del empleado")),
        (True, paper("Pilots' Guide", "This guide is intended for the internal use of the staff.")),
        (True, paper("Pilots' Guide", "For Administrative Use Only")),
        (True, paper("Harbor Atlas", "© 2019 Ellery Press")),
        (True, paper("Harbor Guide", "Published in cooperation with Ellery Press", "For sale by Ellery Press")),
        (False, paper("Dredging", *OUTLINE)),
        (False, paper("Audit of Personal Property Management Policy")),
        (False, paper("Harbor Guide", "In cooperation with the ports", "For sale by the Superintendent of Documents")),
    ],
)
def test_for_the_catalog_only(shipped, catalog_only, example):
    decision = example.judged_by(shipped)
    assert decision.scope != "out"
    assert decision.catalog_only == catalog_only, decision.reasons


def fields_of(example):
    return subject_of(example.document, example.metadata, example.context).texts


def test_a_letterhead_ends_at_the_date_and_a_masthead_holds_no_sentence():
    texts = fields_of(
        outsider("Ellery Docks", "May 4, 2021", IMPRINT, pages=3, last=["www.docks.example", "Ruiz, Silt, 2019"])
    )
    assert texts["letterhead"] == "Ellery Docks"
    assert texts["masthead"] == f"Ellery Docks\nMay 4, 2021\n{IMPRINT}"
    assert texts["imprint"] == f"{texts['masthead']}\nwww.docks.example"


def test_a_name_within_a_paragraph_is_no_part_of_the_masthead():
    column = (
        "Silt was first measured there by",
        "Ellery State University and the Harbor Pilots",
        "during their long survey",
    )
    example = outsider("Silt")
    lines = (Line("Silt", size=20), *(Line(text, (0, 0, 9, 9), 11, region=1) for text in column))
    assert fields_of(example.having(pages=(replace(example.document.pages[0], lines=lines),)))["masthead"] == "Silt"


@pytest.mark.parametrize(
    ("path", "folders"),
    [("/pubs/fact-sheets/silt/", "pubs\nfact sheets"), ("/pubs/fact-sheets/index.html?a=b/c", "pubs")],
)
def test_a_page_is_not_filed_under_itself(path, folders):
    assert fields_of(page("Silt").at(f"https://harbor.example{path}"))["filed_under"] == folders
