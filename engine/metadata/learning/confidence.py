"""The chance that an entry's value is right, from how it stands in its contest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.metadata.agreement import agreement
from engine.metadata.contest import ANOTHER_PAGE, Entry
from engine.metadata.layout import Layout
from engine.metadata.offers import Offer
from engine.reading.document import Page

# Each has weights of its own. The last stands for every other field, and is fitted to all that are labelled.
CALIBRATED = ("title", "year", "authors", "report_numbers", "publisher", "")
_LABELLED = (*CALIBRATED, "abstract", "degree", "program", "institution", "advisor")
_MOST = 0.99  # a few hundred labels cannot vouch for more
_MOST_UNLABELLED = 0.9
STANDING_FEATURES = 13
_OUTSIDE = ("properties", "link", "agency")


@dataclass(frozen=True)
class Calibration:
    weights: Array  # a row for each of CALIBRATED

    def confidence(self, field: str, standing: Sequence[float]) -> float:
        odds = float(np.nan_to_num(self.weights[row_of(field)] @ standing))
        chance = 0.5 + 0.5 * math.tanh(odds / 2)  # the logistic function, with no overflow
        return round(min(chance, _MOST if field in _LABELLED else _MOST_UNLABELLED), 3)


def row_of(field: str) -> int:
    return CALIBRATED.index(field if field in CALIBRATED else "")


def standing(entry: Entry, entries: Sequence[Entry], layout: Layout) -> list[float]:
    offer, support = entry.offer, entry.support
    others = [(agreement(offer, other.offer), other) for other in entries if other is not entry]
    seconds = {other.offer.method for alike, other in others if alike == 1} - {offer.method}
    rival = max((other.score for alike, other in others if alike == 0), default=0)
    # Where sources take more or less of the same lines, the doubt is where the value ends.
    variant = max((other.score for alike, other in others if 0 < alike < 1), default=0)
    page = next((page for page in layout.document.pages if page.ocr and page.number == offer.evidence.page), None)
    return [
        1,
        math.log(min(max(entry.merit, 0.05), 1.5)),
        entry.validated.score - 1,
        min(sum(support.values()), 0.8),
        bool(seconds),
        not seconds.isdisjoint(_OUTSIDE),
        offer.method in _OUTSIDE and not seconds,
        ANOTHER_PAGE in support,
        min(rival / max(entry.score, 0.01), 1.3) ** 2,
        min(variant / max(entry.score, 0.01), 1.3) ** 2,
        page is not None,
        _misread(page, offer) if page else 0,
        offer.field == "title" and len(offer.whole.split()) < 3,
    ]


def _misread(page: Page, offer: Offer) -> float:
    """How unsure OCR was of the value's most doubtful word."""
    wanted = set(offer.whole.lower().split())
    words = (word for line in page.lines if line.text in offer.evidence.text for word in line.measured)
    return 1 - min((word.confidence for word in words if word.text.lower() in wanted), default=1)


def fit_calibration(fields: Sequence[str], standings: Array, right: Array, weights: Array) -> Calibration:
    """Weights that all fields share, and for each a smaller departure from them, so that few labels do no harm."""
    from sklearn.linear_model import LogisticRegression

    rows = np.array([row_of(field) for field in fields])
    departure = 0.4
    own = [departure * standings * (rows == row)[:, None] for row in range(len(CALIBRATED))]
    fitted = LogisticRegression(C=2, fit_intercept=False, max_iter=1000)
    shared, *departures = fitted.fit(np.hstack([standings, *own]), right, weights).coef_.reshape(-1, STANDING_FEATURES)
    return Calibration((shared + departure * np.array(departures)).astype(np.float32))
