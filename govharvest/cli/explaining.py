"""A scope decision and the way of an address, set out for a person."""

from govharvest.cli.group_words import show_grouping
from govharvest.cli.printing import item, say
from govharvest.cli.showing import weight_of
from govharvest.reports.plurals import counted
from govharvest.reports.values import Json
from scope_rules.rule import IN_THE_TOTAL
from scope_rules.weighing import Thresholds

_OUTCOMES = {
    "in": "a publication in scope",
    "part": "a part of a publication",
    "out": "out of scope",
    "special": "a person must look before it is kept",
}
_QUESTIONS = {
    "publication": "Is it a publication?",
    "part": "Is it only a part of one?",
    "federal": "Is it federal?",
    "special": "Must a person look first?",
    "catalog-only": "Is it for cataloguing only?",
    "doubt": "Is there room for doubt?",
}


def show_explained(label: str, line: Json, thresholds: Thresholds) -> None:
    say(label)
    if "error" in line:
        say(f"  It cannot be judged: {line['error']}.")
    else:
        show_decision(line, thresholds)
    say()


def show_decision(decision: Json, thresholds: Thresholds | None = None) -> None:
    cause = f" ({decision['cause']})" if decision["cause"] else ""
    item("Rules say", f"{decision['scope']}: {_OUTCOMES[decision['scope']]}{cause}")
    item("Kind", decision["kind"])
    item("Federal", _whose(decision))
    if decision["catalog_only"]:
        item("Program", "for cataloguing only, and not for depository libraries")
    certainty = "sure" if decision["sure"] else "not sure, so a person should look"
    item("Score", f"{decision['score']:.1%} likely to be a publication or a part of one; {certainty}")
    for sign, question in _QUESTIONS.items():
        if reasons := [each for each in decision["reasons"] if each["sign_of"] == sign]:
            say(f"  {question}")
            for reason in sorted(reasons, key=lambda each: (not each["veto"], -each["weight"])):
                say(f"    {weight_of(reason):>5}  {reason['text']} [{reason['rule']}]")
                if reason["found"]:
                    say(f"             {reason['found']}")
    total = sum(each["weight"] for each in decision["reasons"] if each["sign_of"] in IN_THE_TOTAL)
    item("Total", f"{round(total, 6):+g}" + (_scale(thresholds) if thresholds else ""))


def _scale(thresholds: Thresholds) -> str:
    sure = f"sure from {thresholds.sure_in:+g} up and from {thresholds.sure_out:+g} down"
    return f"; accepted from {thresholds.accept:+g}, {sure}"


def _whose(decision: Json) -> str:
    answer = {True: "yes", False: "no", None: "the rules cannot tell"}[decision["federal"]]
    other = ", which is not the site's owner" if decision["other_issuer"] else ""
    return answer + (f"; issued by {decision['issuer']}{other}" if decision["issuer"] else "")


def show_trace(line: Json) -> None:
    say(line["url"] or line["given"])
    say(f"  {line['because']}")
    item("Agency", line["agency"])
    for page in line["linked_from"]:
        item("Linked from", page)
    if visit := line["last_try"]:
        was_asked = visit["status"] and not line["url"].startswith("file:")
        answer = visit["problem"] or (f"answered {visit['status']}" if was_asked else "imported")
        item("Last tried", f"{visit['at'][:10]}: {answer}")
    for target in line["redirects"]:
        item("Redirects to", target)
    item("Title", line["title"])
    if line["scope_decision"]:
        show_decision(line["scope_decision"])
    for label in line["labels"]:
        item("Labelled" if label["origin"] == "import" else "Decided", label_in_words(label))
    if line["publication"]:
        _show_publication(line["publication"])
    say()


def label_in_words(label: Json) -> str:
    note = f": {label['note']}" if label["note"] else ""
    return f"{label['scope'] or 'taken back'}, by {label['by']} on {label['at'][:10]} ({label['origin']}){note}"


def _show_publication(publication: Json) -> None:
    item("Publication", f"{publication['id']}: {publication['title']} ({counted(publication['files'], 'file')})")
    if publication["role"] != "head":
        item("Its head", publication["head"])
    show_grouping(publication)
    records = f" ({', '.join(publication['records'])})" if publication["records"] else ""
    item("Catalog", publication["verdict"] + records)
    for reason in publication["reasons"]:
        item("", reason)
    for decision in publication["decisions"]:
        earlier = "" if decision["id"] == publication["id"] else f" (as {decision['id']})"
        item("Review" if decision == publication["decision"] else "Earlier", decision_in_words(decision) + earlier)
    for batch in publication["batches"]:
        item("Batch", f"{batch['name']}, made on {batch['at'][:10]}")


def decision_in_words(decision: Json) -> str:
    kind = f", to be recorded as {decision['record_as']}" if decision["record_as"] else ""
    kind += f" ({decision['reason']})" if decision["reason"] else ""
    kind += f" by the serial {decision['covered_by']}" if decision["covered_by"] else ""
    kind += f", with its {', '.join(decision['corrections'])} corrected" if decision["corrections"] else ""
    note = f": {decision['note']}" if decision["note"] else ""
    return f"{decision['state']}{kind}, by {decision['by']} on {decision['at'][:10]}{note}"
