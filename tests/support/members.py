"""Files as grouping sees them, and the publications that it makes of them."""

from grouping.assembly import assemble
from grouping.divisions import in_heading
from grouping.model import Member, Reference
from grouping.rules.ruleset import load_grouping_rules
from grouping.traits import Traits

SITE = "https://hsb.example/"


def file(name, scope="in", *, opens="", heads=(), pages=(None, None), content=None, **described):
    form = "pdf" if name.endswith(".pdf") else "html"
    traits = Traits(in_heading(opens), heads, first_page=pages[0], last_page=pages[1])
    return Member(SITE + name, SITE + name, content or name, form, scope, traits, **described)


def groups(members, links=None, rules=(), bundles=()):
    """`links` gives, for a page's name, the names that it links to with the links' text."""

    def references(page):
        return [
            Reference(SITE + name, text) for name, text in (links or {}).get(page.key.removeprefix(SITE), {}).items()
        ]

    return assemble(members, references, load_grouping_rules(rules), bundles)


def names(*given, **named):
    return sorted([each.member.key.removeprefix(SITE) for each in group.files] for group in groups(*given, **named))
