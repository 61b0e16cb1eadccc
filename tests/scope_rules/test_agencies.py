import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.metadata.corporate.authorities import federal_authorities
from scope_rules import agency_list
from scope_rules.agencies import agency_at, all_agencies, find_agency, parents, sub_agencies
from scope_rules.agency_list import distinctive_abbreviations, distinctive_names

EPA = "Environmental Protection Agency"


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("United States. Environmental Protection Agency", EPA),
        ("the U.S. ENVIRONMENTAL PROTECTION AGENCY (EPA)", EPA),
        ("Agencia de Proteccion Ambiental de EE. UU.", EPA),
        ("US EPA", EPA),
        ("e.p.a.", EPA),
        ("U.S.D.A.", "Department of Agriculture"),
        ("Dept. of Health & Human Services", "Department of Health and Human Services"),
        ("Department of Interior", "Department of the Interior"),
        ("The White House", "White House"),
        ("Geological Survey (U.S.)", "U.S. Geological Survey"),
        ("General Accounting Office", "Government Accountability Office"),
        ("United States. Bureau of the Census", "U.S. Census Bureau"),
        ("Office of Water (EPA)", "Office of Water"),
        ("Farm Service Agency (FSA)", "Farm Service Agency"),
        ("Defense Science Board (DSB)", "Defense Science Board"),
        ("United States. Department of Justice. Civil Rights Division", "Civil Rights Division"),
    ],
)
def test_an_agency_is_found_however_it_is_written(written, name):
    assert find_agency(written).name == name


@pytest.mark.parametrize(
    "written",
    [
        "",
        "United States",
        "Office of Inspector General",
        "FSA",
        "Ohio Environmental Protection Agency",
        "Environmental Protection Agency (Ireland)",
        "Department of Education (UK)",
        "Kansas. Department of Agriculture",
        "United States. Department of Energy. Civil Rights Division",
        "NASA" + "(x)" * 5000,
        "NASA" + "(x)" * 90,
    ],
    ids=lambda written: written[:60],
)
def test_an_unknown_or_shared_name_finds_nothing(written):
    assert find_agency(written) is None


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("WWW.EPA.GOV.:8443", EPA),
        ("www.energystar.gov", EPA),
        ("www.nih.gov", "National Institutes of Health"),
        ("www.nlm.nih.gov", "National Library of Medicine"),
        ("www.fs.fed.us", "Forest Service"),
        ("www.nwd.usace.army.mil", "Army Corps of Engineers"),
        ("library.si.edu", "Smithsonian Institution"),
    ],
)
def test_a_host_belongs_to_the_longest_domain(host, name):
    assert agency_at(host).name == name


@pytest.mark.parametrize(
    "host", ["", "gov", "epa.ohio.gov", "ca.gov", "notepa.gov", "epa.gov.example.com", "stanford.edu", "[::1]:80"]
)
def test_other_hosts_are_not_federal(host):
    assert agency_at(host) is None


@pytest.mark.parametrize("host", ["www.unlisted.mil", "Unlisted.Fed.US:80"])
def test_a_federal_ending_alone_names_no_agency(host):
    assert agency_at(host) is None


def test_the_hierarchy_runs_both_ways():
    library, institutes, department = map(find_agency, ["NLM", "NIH", "HHS"])
    assert parents(library) == (institutes, department)
    assert parents(department) == ()
    assert {library, institutes} < set(sub_agencies(department))
    assert department not in sub_agencies(department)


def test_names_that_others_use_are_distinctive_only_with_the_country():
    names = set(distinctive_names())
    assert "National Aeronautics and Space Administration" in names
    for shared in ("Department of Education", "House of Representatives", "Supreme Court", "Geological Survey", EPA):
        assert shared not in names
        assert {f"U.S. {shared}", f"US {shared}", f"United States {shared}"} <= names
    assert names.isdisjoint({"Office of Water", "Office of Science"})
    assert all(find_agency(name) for name in names)


def test_abbreviations_with_other_meanings_are_not_distinctive():
    abbreviations = set(distinctive_abbreviations())
    assert {"NASA", "NOAA", "USGS", "FEMA"} <= abbreviations
    assert abbreviations.isdisjoint({"ED", "VA", "DOT", "ARS", "ACF", "EPA", "ICE"})
    assert all(short.isupper() and find_agency(short) for short in abbreviations)


def test_every_name_leads_to_its_own_agency():
    assert repeated(agency.name for agency in all_agencies()) == []
    assert [name for agency in all_agencies() for name in agency.names if find_agency(name) != agency] == []
    assert all(agency.names[0] == agency.name for agency in all_agencies())


def test_every_catalog_heading_is_found():
    assert [body.heading for body in federal_authorities().bodies if not find_agency(body.heading)] == []


def test_domains_are_well_formed_and_have_one_owner():
    domains = [domain for agency in all_agencies() for domain in agency.domains]
    assert repeated(domains) == []
    assert [each for each in domains if not re.fullmatch(r"(?:[a-z0-9-]+\.)+(?:gov|mil|edu|org|com|us)", each)] == []


def test_no_row_has_a_stray_comma_or_mark():
    assert [row for row in agency_list._rows() if None in row] == []
    names = [name for agency in all_agencies() for name in (*agency.names, *agency.abbreviations)]
    assert [name for name in names if not name or name != name.strip() or re.search(r"[*^|]|\.gov", name)] == []


def test_parents_exist_and_form_no_cycle():
    for entry, agency in zip(agency_list.all_entries(), all_agencies(), strict=True):
        if entry.parent:
            assert find_agency(entry.parent) == parents(agency)[0]
        assert agency not in parents(agency)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.data(), st.sampled_from(["", "The ", "U.S. ", "the United States "]), st.sampled_from([str.upper, str.lower]))
def test_spelling_does_not_change_the_agency(data, lead, case):
    agency = data.draw(st.sampled_from(all_agencies()))
    name = data.draw(st.sampled_from(agency.names))
    written = lead + name.replace(" and ", " & ").replace("Department", "Dept.")
    assert find_agency(case(written)) == agency
