"""What was lost between two versions, told apart from what merely could not be read."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from engine.reading.visuals.rasters import look_alike, looks_apart
from grouping.integrity.measures import MOST_DATES, MOST_IMAGES, Measures, share_lost

_LARGE_SHARE, _FEWEST_WORDS = 0.1, 30
_LARGE_ANYWHERE, _LEAST_SHARE = 1000, 0.02  # a chapter of a long book
_LARGE_SHARE_IF_ROUGH = 0.25
_LARGE_SHARE_REPLACED = 0.3  # of runs of three words, of which one changed word alters three


@dataclass(frozen=True, slots=True)
class Change:
    before: Measures
    after: Measures

    @property
    def same_format(self) -> bool:
        return self.before.format == self.after.format

    @property
    def newly_unread(self) -> int:
        return max(self.after.unread_pages - self.before.unread_pages, 0)

    @property
    def newly_scanned(self) -> bool:
        """Figures that were images of their own may now be part of a page's picture."""
        return self.after.scanned_pages > self.before.scanned_pages

    @property
    def is_rough(self) -> bool:
        """Whether the same text may well have been read differently: by OCR, or from another format."""
        return not self.same_format or any(each.scanned_pages > each.pages / 4 for each in (self.before, self.after))

    @property
    def words_lost(self) -> int:
        """Each page that can no longer be read is supposed as full as the fullest."""
        fullest = max(self.before.fullest_page, self.after.fullest_page)
        return max(self.before.words - self.after.words - self.newly_unread * fullest, 0)

    @property
    def is_shortened(self) -> bool:
        share = self.words_lost / max(self.before.words, 1)
        if self.is_rough:
            return share >= _LARGE_SHARE_IF_ROUGH and self.words_lost >= _FEWEST_WORDS
        is_chapter = self.words_lost >= _LARGE_ANYWHERE and share >= _LEAST_SHARE
        return is_chapter or (share >= _LARGE_SHARE and self.words_lost >= _FEWEST_WORDS)

    @property
    def has_lost_unread_pages(self) -> bool:
        """Where words cannot be counted, pages still can."""
        lost = min(self.before.pages - self.after.pages, self.before.unread_pages - self.after.unread_pages)
        return self.same_format and self.after.unread_pages > 0 and lost >= max(2, _LARGE_SHARE * self.before.pages)

    @property
    def share_replaced(self) -> float:
        """Of the earlier wording, if much is gone, whatever was added to make up for it; else 0."""
        share = 0.0 if self.is_rough or self.newly_unread else share_lost(self.before, self.after)
        return share if share >= _LARGE_SHARE_REPLACED and share * self.before.words >= 2 * _FEWEST_WORDS else 0.0

    @property
    def dates_gone(self) -> list[str]:
        return _dates_missing(self.before, self.after)

    @property
    def dates_new(self) -> list[str]:
        return _dates_missing(self.after, self.before)

    def images_gone_and_new(self) -> tuple[int, int]:
        """Among the largest. An image that was only resampled or compressed anew is neither."""
        return _images_missing(self.before, self.after), _images_missing(self.after, self.before)


def _dates_missing(one: Measures, other: Measures) -> list[str]:
    earliest = other.dates[0] if len(other.dates) == MOST_DATES else ""  # of earlier ones a full list says nothing
    return sorted(date for date in set(one.dates) - set(other.dates) if date >= earliest)


def _images_missing(one: Measures, other: Measures) -> int:
    # Near the end of a full list, an image may only have been pushed off it.
    asked = one.images[: MOST_IMAGES // 2] if len(other.images) == MOST_IMAGES else one.images
    # Each image answers for one only, since the charts of a series look much alike.
    unclaimed, missing = list((Counter(other.images) - Counter(asked)).elements()), 0
    for look in (Counter(asked) - Counter(other.images)).elements():
        if alike := [each for each in unclaimed if look_alike(look, each)]:
            unclaimed.remove(min(alike, key=partial(looks_apart, look)))
        else:
            missing += 1
    return missing
