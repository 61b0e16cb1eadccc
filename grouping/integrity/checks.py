"""The six integrity tests of McFadden, Kooper, Lee and Bajcsy (2010). The limits are ours; see docs/comparing.md."""

from grouping.integrity.changes import Change
from grouping.integrity.model import Check

_MOST_DATES_LOST, _MOST_SIZE_LOST, _MOST_IMAGES_LOST = 0.25, 0.25, 0.1  # shares
_MOST_MONTHS_BACK = 3
_DATES_NAMED = 3


def six_checks(change: Change) -> tuple[Check, ...]:
    return tuple(check(change) for check in (_images, _dates, _file_size, _image_count, _sentence_count, _mean_date))


def _images(change: Change) -> Check:
    if obstacle := _obstacle_to_images(change):
        return _not_judged("images", obstacle)
    if not (change.before.images or change.after.images):
        return Check("images", True, "Neither version has images.")
    gone, new = change.images_gone_and_new()
    had = _counted(change.before.image_count or 0, "image")
    return Check("images", not gone, f"Of {had}, {gone:,} disappeared; {new:,} appeared.")


def _dates(change: Change) -> Check:
    gone, new, had = change.dates_gone, change.dates_new, change.before.dates
    if gone and change.newly_unread:
        return _not_judged("dates", _unread(change))
    if not (had or new):
        return Check("dates", True, "Neither version mentions a date.")
    # A revision replaces dates by later ones.
    renewed = sum(date > gone[0] for date in new) if gone else 0
    passed = len(gone) - renewed <= _MOST_DATES_LOST * len(had)
    figures = f"{len(gone):,} disappeared{_named(gone)}; {len(new):,} appeared{_named(new)}"
    return Check("dates", passed, f"Of {_counted(len(had), 'date')}, {figures}.")


def _file_size(change: Change) -> Check:
    before, after = change.before.size, change.after.size
    figures = f"The file {_went(before, after, 'byte')}"
    if not change.same_format:
        return Check("file size", True, f"{figures}, but is in another format.", judged=False)
    return Check("file size", after >= (1 - _MOST_SIZE_LOST) * before, f"{figures}.")


def _image_count(change: Change) -> Check:
    if obstacle := _obstacle_to_images(change):
        return _not_judged("image count", obstacle)
    before, after = change.before.image_count or 0, change.after.image_count or 0
    return Check("image count", after >= (1 - _MOST_IMAGES_LOST) * before, f"It {_went(before, after, 'image')}.")


def _sentence_count(change: Change) -> Check:
    """It is judged by the words, since tables and lists have no sentences, and OCR loses full stops."""
    before, after = change.before, change.after
    figures = (
        f"It {_went(before.sentences, after.sentences, 'sentence')}; it {_went(before.words, after.words, 'word')}"
    )
    if change.newly_unread and not change.is_shortened:
        return Check("sentence count", True, f"{figures}, but {_unread(change)}.", judged=False)
    return Check("sentence count", not change.is_shortened, f"{figures}.")


def _mean_date(change: Change) -> Check:
    before, after = change.before.mean_date, change.after.mean_date
    if before is None or after is None:
        return _not_judged("average date", "a version mentions no date")
    if after < before and (change.newly_unread or change.before.unread_pages > change.after.unread_pages):
        return _not_judged("average date", "different pages could be read")
    was, now = _month(before), _month(after)
    figures = f"stayed at {now}" if was == now else f"went from {was} to {now}"
    return Check("average date", 12 * (before - after) <= _MOST_MONTHS_BACK, f"The average of its dates {figures}.")


def _obstacle_to_images(change: Change) -> str | None:
    if change.before.image_count is None or change.after.image_count is None:
        return "images are not read in this format"
    if not change.same_format:
        return "the versions are in different formats"
    if change.newly_scanned and change.after.image_count < change.before.image_count:
        return "the later version has scanned pages, whose figures cannot be told apart"
    return None


def _not_judged(name: str, obstacle: str) -> Check:
    return Check(name, True, f"Not judged, since {obstacle}.", judged=False)


def _unread(change: Change) -> str:
    return f"{_counted(change.after.unread_pages, 'page')} of the later version could not be read without OCR"


def _went(before: int, after: int, noun: str) -> str:
    if before == after:
        return f"stayed at {_counted(after, noun)}"
    share = f" ({after / before - 1:+.0%})" if before and abs(after / before - 1) >= 0.01 else ""
    return f"went from {before:,} to {_counted(after, noun)}{share}"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _named(dates: list[str]) -> str:
    return f" ({'…, ' * (len(dates) > _DATES_NAMED)}{', '.join(dates[-_DATES_NAMED:])})" if dates else ""


def _month(year: float) -> str:
    return f"{int(year)}-{int((year + 0.001) % 1 * 12) + 1:02}" if year % 1 < 0.999 else f"{int(year) + 1}-01"
