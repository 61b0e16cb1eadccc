"""A publication's files, relatives and integrity tests, set out for a person."""

from pathlib import Path
from textwrap import shorten

from govharvest.cli.printing import command, item, say
from govharvest.cli.showing import weight_of
from govharvest.reports.plurals import counted
from govharvest.reports.values import Json

_OUTCOMES = {
    "joined": "Joined",
    "joined already": "Accepted, and they were joined already",
    "in conflict": "Accepted, but not joined: a file is rejected, or placed elsewhere by a person or a surer proposal",
    "refused": "Refused",
}


def show_outline(line: Json, *, in_full: bool = False) -> None:
    version = f" [{line['version']}]" if line["version"] else ""
    say(f"{line['id']}  {line['title'] or '(no title)'}{version}" + " (vanished)" * (line["change"] == "vanished"))
    for file in line["files"]:
        item(file["role"].capitalize(), file["url"] + (f" ({file['label']})" if file["label"] else ""))
    show_grouping(line, in_full=in_full)
    say()


def show_grouping(line: Json, *, in_full: bool = False) -> None:
    weighed = {each["reason"]: each for each in line["grouping"]["evidence"]}
    for reason in line["grouping"]["reasons"]:
        item("Grouped", reason)
        if in_full and reason in weighed:
            _show_rules(weighed[reason])
    for each in line["missing"]:
        item("Missing", each["text"] + (f": {each['url']}" if each["url"] else ""))
        item("", each["sha256"] and "an earlier copy is kept, and `package` includes it")
    for each in line["supersessions"]:
        item("Note", each["text"])
    for each in line["related"]:
        about = f"{each['title'] or each['head']}" + (f" [{each['version']}]" if each["version"] else "")
        item("Related", f"{each['relation']}: {each['id']}, {about}")
        item("", "; ".join(each["reasons"]) if in_full else None)
    for number, each in enumerate(line["integrity"], start=1):
        _show_transition(number, each, in_full)


def _show_transition(number: int, each: Json, in_full: bool) -> None:
    step = f"{each['url']} was overwritten" if each["overwritten"] else f"it follows {each['earlier']['id']}"
    passed = sum(test["passed"] and test["judged"] for test in each["tests"])
    judged = sum(test["judged"] for test in each["tests"])
    result = f"not tested, since {each['problem']}" if each["problem"] else f"{passed} of {judged} tests passed"
    item("SUSPICIOUS" if each["suspicious"] else "Integrity", f"Step {number}, {each['noticed']}: {step}; {result}")
    for reason in each["reasons"]:
        item("", reason)
    for test in each["tests"] if in_full else ():
        item(
            "",
            f"{'-' if not test['judged'] else 'pass' if test['passed'] else 'FAIL':4}  {test['name']}: {test['text']}",
        )


def _show_rules(evidence: Json) -> None:
    for rule in evidence["rules"]:
        item("", f"{weight_of(rule):>5}  {rule['text']} [{rule['rule']}]")


def show_trial(line: Json, threshold: float, *, with_fields: bool) -> None:
    say(f"{_OUTCOMES[line['outcome']]} ({line['total']:+g}; joined from {threshold:+g})")
    item("Found by", line["found_by"])
    for file in line["files"]:
        item("Absent" if file["absent"] else "File", file["url"] + (f" ({file['label']})" if file["label"] else ""))
    _show_rules(line)
    for name, value in line["fields"].items() if with_fields else ():
        if value not in (None, ""):
            shown = shorten(value.replace("\n", " | "), 200) if isinstance(value, str) else f"{value:.3g}"
            item("Field", f"{name} = {shown}")
    say()


def show_regrouping(line: Json) -> None:
    deed = f"undo of {line['undoes']}" if line["undoes"] else line["action"]
    note = f": {line['note']}" if line["note"] else ""
    say(f"{line['decision']:4}  {deed}{' (undone)' * line['undone']}, by {line['by']} on {line['at'][:10]}{note}")
    for files in () if line["undoes"] else line["sets"]:
        say(f"        {files[0]['url']} ({counted(len(files), 'file')})")


def show_outcome(line: Json, workspace: Path) -> None:
    for publication in line["publications"]:
        show_outline(publication)
        if publication["review"] in ("rejected", "catalogued"):
            again = command("decide", publication["id"], "--as", "unreviewed", "--workspace", workspace)
            say(f"It, or an entry that is now in it, was marked {publication['review']}. To take that back: {again}\n")
    for url in line["unlisted"]:
        say(f"{url} is in no publication, as it is gone, or out of scope alone; `why` tells which.")
    if line["undoes"]:
        say(f"Decision {line['undoes']} is undone.")
    else:
        undo = command("groups", "undo", str(line["decision"]), "--workspace", workspace)
        say(f"This is decision {line['decision']}. To take it back: {undo}")
