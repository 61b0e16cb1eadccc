"""A printed row of text, and its place beside others."""

from dataclasses import dataclass

_USUAL_SIZE, _LEAST_SIZE = 10.0, 7.0  # the text layer of a scan often gives too little
WIDEST_TAB = 6  # in ems


@dataclass(frozen=True, slots=True)
class Row:
    text: str
    page: int
    region: int
    size: float = 0.0
    bold: bool = False
    heading: bool = False  # by its markup
    placed: bool = False  # it has a box
    left: float = 0.0
    right: float = 0.0
    bottom: float = 0.0

    @property
    def em(self) -> float:
        return max(self.size or _USUAL_SIZE, _LEAST_SIZE)

    def is_under(self, above: "Row") -> bool:
        """Lower in the same column, at any distance."""
        beside = self.left > above.right + self.em or self.right < above.left - self.em
        near = abs(self.left - above.left) < WIDEST_TAB * self.em
        return self.page == above.page and self.bottom > above.bottom and (near or not beside)

    def shares_region(self, other: "Row") -> bool:
        return (self.page, self.region) == (other.page, other.region)
