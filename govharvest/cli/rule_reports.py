"""The results of `rules test`, `rules diff` and `rules learn`, set out for a person."""

from govharvest.cli.printing import say
from govharvest.cli.showing import weight_of
from govharvest.reports.plurals import counted
from govharvest.reports.values import Json

_SHARES = {
    "precision": "Precision (accepted, right)",
    "recall": "Recall (publications found)",
    "rejected_right": "Rejected, right",
    "others_rejected": "Others rejected",
    "marked_sure": "Marked sure",
    "sure_right": "Sure, right",
    "special_found": "Special found",
    "borderline_agreed": "Borderline agreed",
    "right": "Right, of all",
}
_STATES = {"regressed": "Right before, and wrong now", "fixed": "Wrong before, and right now", "wrong": "Still wrong"}
_MOST_SHOWN = 20


def percentage(share: Json | None) -> str:
    if not share or share["value"] is None:
        return "not known"
    of = f", {share['count']:,} of {share['of']:,}" if "of" in share else ""
    return f"{share['value']:6.1%} ({share['low']:.1%} to {share['high']:.1%}){of}"


def show_test(line: Json) -> None:
    baseline = line["baseline"]
    against = (
        f"the baseline of {baseline['at'][:10]}, by {baseline['by']}" if baseline else "their outcomes when labelled"
    )
    say(f"{counted(line['documents'], 'labelled document')}, compared with {against}")
    _show_rules(line["rules"])
    say()
    say("With 95% intervals. The first six leave out documents that are borderline or special.")
    for key, name in _SHARES.items():
        if line[key]["of"]:
            say(f"  {name:29}{percentage(line[key])}")
    say()
    say("Scores, and how many of those documents are publications or parts")
    for band in line["calibration"]:
        say(f"  about {band['score']:<23.0%}{percentage(band['publications'])}")
    for state in reversed(_STATES):
        show_trials(_STATES[state], line[state], None if state == "regressed" else _MOST_SHOWN)


def _show_rules(rules: list[Json]) -> None:
    fired = sorted((each for each in rules if each["hits"]), key=lambda each: (-each["hits"], each["rule"]))
    width = max((len(each["rule"]) for each in fired), default=4)
    say()
    say(f"  {'Rule':{width}}  Weight  Hits  Precision  If it were removed")
    for each in fired:
        precision = f"{each['precision']['value']:.0%}" if each["precision"] and each["precision"]["of"] else "-"
        turns = {"wrong": each["if_removed"]["breaks"], "right": each["if_removed"]["fixes"]}
        effect = ", ".join(f"{len(urls):,} would turn {state}" for state, urls in turns.items() if urls)
        say(
            f"  {each['rule']:{width}}  {weight_of(each):>6} {each['hits']:5,}  {precision:>9}  {effect or 'no change'}"
        )
    if idle := len(rules) - len(fired):
        say(f"  {counted(idle, 'other rule')} fired on none.")


def show_trials(heading: str, trials: list[Json], most: int | None = None) -> None:
    if not trials:
        return
    say()
    say(f"{heading}: {len(trials):,}")
    for each in trials[:most]:
        label = each["label"] + (", borderline" if each["borderline"] else "")
        say(f"  {each['url']}")
        reasons = each["scope_decision"]["reasons"][:3] if each["scope_decision"] else ()
        why = each["error"] or ", ".join(f"{reason['rule']} {weight_of(reason)}" for reason in reasons)
        say(f"      labelled {label}; was {each['before']}, now {each['now']}: {why}")
    if most and len(trials) > most:
        say(f"  and {len(trials) - most:,} more, which --json lists")


def show_flip(line: Json) -> None:
    turn = f"{line['old']['scope']} > {line['new']['scope']}"
    say(f"{turn:16} {line['url']}" + (f" (labelled {line['label']})" if line["label"] else ""))
    say(f"{'':16} {'; '.join(map(_change, line['changes'])) or 'a threshold has changed'}")


def _change(change: Json) -> str:
    old, new = (
        None if change[side] is None else "veto" if change["veto"] else f"{change[side]:+g}" for side in ("old", "new")
    )
    if old is None or new is None:
        return f"{change['rule']} " + (f"now fires ({new})" if new else f"no longer fires ({old})")
    return f"{change['rule']} {old} > {new}" if old != new else f"{change['rule']} has changed"


def show_learning(line: Json) -> None:
    columns = {"in_use": "rules in use", "with_weights": "new weights", "with_phrases": "and phrases"}
    columns = {key: name for key, name in columns.items() if line[key]}
    groups = f"{line['groups']:,} groups by {line['grouped_by']}"
    say(f"{counted(line['documents'], 'labelled document')} in {groups}; each is tested with its group left out.")
    say()
    say(f"  {'':29}" + "".join(f"{name:>22}" for name in columns.values()))
    for key, name in _SHARES.items():
        if line["in_use"][key]["of"]:
            say(f"  {name:29}" + "".join(f"{_brief(line[column][key]):>22}" for column in columns))
    say(f"  {'Log loss (less is better)':29}" + "".join(f"{line[column]['log_loss']:22.3f}" for column in columns))
    say()
    moved = sorted(line["weights"], key=lambda each: -abs(each["new"] - each["old"]))
    say(f"{counted(len(moved), 'weight')} changed" + (", these the most:" if moved else "."))
    for each in moved[:10]:
        say(f"  {each['rule']:40} {each['old']:+g} > {each['new']:+g}")
    if line["with_phrases"]:
        say(f"{counted(len(line['phrases']), 'phrase rule')} proposed" + (":" if line["phrases"] else "."))
    for each in line["phrases"]:
        off = "" if each["enabled"] else "; switched off, as phrase rules lost in cross-validation"
        say(f"  {each['weight']:+g}  {each['text']} (mends {each['mends']}, breaks {each['breaks']}{off})")
    gain = line["gain"]
    say(
        f"Cross-validated gain: {counted(gain, 'more document')} right."
        if gain > 0
        else f"No cross-validated gain ({gain:+} right)."
    )


def _brief(share: Json) -> str:
    return f"{share['value']:.1%} of {share['of']:,}" if share["of"] else "-"
