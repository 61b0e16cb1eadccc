"""A collection assessment as JSON values: its figures, and the items behind them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TypeVar
from urllib.parse import urlsplit

from govharvest.pipeline.surveying.coverage import Coverage
from govharvest.pipeline.surveying.owners import host_name, is_repository
from govharvest.pipeline.surveying.records import REASONS, Holding, Link
from govharvest.pipeline.surveying.site import CLASSES
from govharvest.reports.values import Json

LINK_STATES = ("works", "moved", "dead", "refused", "failed", "not_tried")
BASES = ("oclc_number", "address", "description", "wording")
COLUMNS = (
    *("agency", "catalog", "list", "record", "title", "year", "carrier", "reason", "detail"),
    *("url", "new_url", "status", "tried", "publication", "other_record", "other_title"),
)
_OTHER_HOSTS = 10
Group = TypeVar("Group", int, str)


def figures(found: Coverage) -> Json:
    return {
        "agency": found.owner.name,
        "catalog": found.catalog,
        "catalog_records": found.catalog_size,
        "newest": found.newest and found.newest.isoformat(),
        "harvested": bool(found.owner.sources),
        "finished": found.is_finished,
        "hosts": list(found.holder.hosts),
        "publications": _classes(found.site.classes)
        | {
            "by_serial": found.site.verdicts["serial"],
            "by_year": _grouped("year", found.site.by_year),
            "by_kind": _grouped("kind", found.site.by_kind),
        },
        "records": _records(found),
        "links": _links(found),
        "duplicates": {"total": len(found.duplicates)}
        | {basis: sum(each.basis == basis for each in found.duplicates) for basis in BASES},
    }


def items(found: Coverage, listed: str) -> Iterator[Json]:
    """Every item has every key, so that all lists fit one sheet."""
    blank = dict.fromkeys(COLUMNS) | {"agency": found.owner.name, "catalog": found.catalog, "list": listed}
    lists = {"found": _found, "missing": _missing, "dead": _dead, "moved": _moved, "duplicates": _duplicates}
    for record, rest in lists[listed](found):
        yield (
            blank | {"record": record.id, "title": record.title, "year": record.year, "carrier": record.carrier} | rest
        )


def _classes(counts: Counter[str]) -> Json:
    return {"total": counts.total()} | {name: counts[name] for name in CLASSES}


def _grouped(name: str, groups: Mapping[Group | None, Counter[str]]) -> list[Json]:
    ordered = sorted(groups, key=lambda group: (group is None, group))
    return [{name: group} | _classes(groups[group]) for group in ordered]


def _records(found: Coverage) -> Json:
    online = {id for id, record in found.records.items() if record.is_online}
    reasons = Counter(miss.reason for miss in found.misses.values())
    hosts = Counter(host_name(miss.url or "") for miss in found.misses.values() if miss.reason == "other_host")
    others = [(host, count) for host, count in hosts.most_common() if host and not is_repository(host)]
    return {
        "total": len(found.records),
        "online": _share_found(found, online),
        "on_crawled_hosts": _share_found(found, found.within_reach),
        "tangible": _share_found(found, found.records.keys() - online),
        "missing": {reason: reasons[reason] for reason in REASONS},
        "other_hosts": [{"host": host, "records": count} for host, count in others[:_OTHER_HOSTS]],
    }


def _share_found(found: Coverage, records: set[str]) -> Json:
    count = len(records & found.site.matched.keys())
    is_known = records and found.owner.sources
    return {"total": len(records), "found": count, "share": round(count / len(records), 4) if is_known else None}


def _links(found: Coverage) -> Json:
    states = Counter(link.state for link in found.links)
    untried = (link.url for link in found.links if link.answer.state == "not_tried")
    return (
        {"total": len(found.links)}
        | {state: states[state] for state in LINK_STATES}
        | {
            "dead_but_found": sum(link.state == "dead" and link.new_url is not None for link in found.links),
            "checkable": sum(map(found.owner.bounds.allows, untried)),
            "unresolved": sum(record.unresolved for record in found.records.values()),
        }
    )


def _found(found: Coverage) -> Iterator[tuple[Holding, Json]]:
    for id in sorted(found.records.keys() & found.site.matched.keys()):
        seen = found.site.matched[id]
        detail = "it has since vanished from the site" if seen.has_vanished else None
        yield found.records[id], {"reason": seen.verdict, "detail": detail, "url": seen.url, "publication": seen.id}


def _missing(found: Coverage) -> Iterator[tuple[Holding, Json]]:
    """The likeliest faults of the harvest come first."""
    for id, miss in sorted(found.misses.items(), key=lambda pair: list(REASONS).index(pair[1].reason)):
        detail = REASONS[miss.reason] + (f": {miss.detail}" if miss.detail else "")
        publication = miss.publication and miss.publication.id
        yield found.records[id], {"reason": miss.reason, "detail": detail, "url": miss.url, "publication": publication}


def _dead(found: Coverage) -> Iterator[tuple[Holding, Json]]:
    return ((link.record, _link(link, "dead")) for link in found.links if link.state == "dead")


def _moved(found: Coverage) -> Iterator[tuple[Holding, Json]]:
    moved = (link for link in found.links if link.new_url)
    return ((link.record, _link(link, "matched" if link.found_as else "redirect")) for link in moved)


def _link(link: Link, reason: str) -> Json:
    answer = link.answer
    if link.found_as:
        detail = f"{answer.problem or 'it was not tried'}, and the publication was matched at another address"
    elif link.new_url:
        to_front = urlsplit(link.new_url)[2:4] == ("/", "") and link.url.rstrip("/").count("/") > 2
        detail = "it redirects to a front page, so the work may be gone" if to_front else "it redirects for good"
    else:
        detail = answer.problem or ""
    return {
        "reason": reason,
        "detail": detail,
        "url": link.url,
        "new_url": link.new_url,
        "status": answer.status,
        "tried": answer.at and answer.at.date().isoformat(),
        "publication": link.found_as and link.found_as.id,
    }


def _duplicates(found: Coverage) -> Iterator[tuple[Holding, Json]]:
    for each in found.duplicates:
        other = {"other_record": each.other, "other_title": found.records[each.other].title}
        yield (
            found.records[each.record],
            {"reason": each.basis, "detail": "they agree on " + ", ".join(each.agreed)} | other,
        )
