"""From the six tests to a flag. Honest revisions fail single tests all the time, so a flag needs more than that."""

from collections.abc import Iterator
from statistics import median_low

from grouping.integrity.changes import Change
from grouping.integrity.checks import six_checks
from grouping.integrity.measures import Measures
from grouping.integrity.model import Step

_DRASTIC = 0.5  # the share whose loss even a new version number does not explain
_LOGOS = 2  # so many images come and go with a new cover
_MANY_FAILURES = 3


def check_step(before: Measures, after: Measures, *, same_address: bool, announced: bool) -> Step:
    """`announced` says that the later one states a new version or date."""
    change = Change(before, after)
    tests = six_checks(change)
    failed = {test.name: test.sentence for test in tests if not test.passed}
    findings = list((_despite_announcement if announced else _in_silence)(change, failed, same_address))
    if not (findings or announced) and len(failed) >= _MANY_FAILURES:
        findings.append(f"It fails {len(failed)} of the six tests: {', '.join(failed)}.")
    if findings and (setting := _setting(same_address, announced)):
        findings.append(setting)
    return Step(tests, bool(findings), tuple(findings))


def _in_silence(change: Change, failed: dict[str, str], same_address: bool) -> Iterator[str]:
    if change.is_shortened:
        yield _deletion(change)
    elif change.has_lost_unread_pages:
        yield f"Pages were deleted: it went from {change.before.pages:,} to {change.after.pages:,}."
    elif share := change.share_replaced:
        yield f"About {share:.0%} of the earlier wording is gone, and other text stands in its place."
    # At another address, images that were swapped one for one are most often those of another rendition.
    if "images" in failed and (same_address or "image count" in failed):
        yield f"Images have vanished. {failed['images']}"
    if _goes_back(change) and (same_address or "average date" in failed):
        yield _backwards(change)
    elif same_address and "average date" in failed and change.dates_gone and change.dates_new:
        yield f"Its dates go backwards. {failed['average date']}"


def _despite_announcement(change: Change, failed: dict[str, str], same_address: bool) -> Iterator[str]:
    if change.is_shortened and change.words_lost > _DRASTIC * change.before.words:
        yield _deletion(change)
    if not same_address:
        return
    had, has = change.before.image_count or 0, change.after.image_count or 0
    if "images" in failed and has < _DRASTIC * had and (not has or had - has > _LOGOS):
        yield f"Most of its images have vanished. {failed['images']}"
    # A revision may drop a deadline that lay far ahead, but it then brings dates later than most that it drops.
    if _goes_back(change) and max(change.dates_new, default="") < median_low(change.dates_gone):
        yield _backwards(change)


def _goes_back(change: Change) -> bool:
    """The latest date is earlier than it was, and not just less exact."""
    if change.newly_unread or not (change.before.dates and change.after.dates):
        return False
    was, now = change.before.dates[-1], change.after.dates[-1]
    return now < was and not was.startswith(now)


def _backwards(change: Change) -> str:
    return f"Its dates go backwards: the latest was {change.before.dates[-1]}, and is now {change.after.dates[-1]}."


def _deletion(change: Change) -> str:
    lost, had = change.words_lost, change.before.words
    return f"Much text was deleted: it is shorter by {lost:,} of {had:,} words ({lost / had:.0%})."


def _setting(same_address: bool, announced: bool) -> str | None:
    if announced:
        return "The address is unchanged." if same_address else None
    return f"{'The address is unchanged, and it' if same_address else 'It'} states no new version or date."
