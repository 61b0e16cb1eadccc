"""The selectors by name: those of Flynn (2014), Table 7, and four more."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.metadata.templates import placing, typeface, wording
from engine.metadata.templates.placing import first_not, nearest
from engine.metadata.templates.scroll import Search
from engine.metadata.templates.typeface import change, in_all_capitals, in_size, in_title_case, in_weight

Finder = Callable[..., int | None]


@dataclass(frozen=True, slots=True)
class Kind:
    # By its arguments: n is a number, b a block's name, b+ several of them, d date formats and p a pattern.
    finders: dict[str, Finder]
    is_boundary: bool = False  # it finds where something else starts, so the scope's end will do for it


def _plain(finder: Finder, arguments: str = "") -> Kind:
    return Kind({arguments: finder})


def _boundary(finder: Finder, arguments: str = "") -> Kind:
    return Kind({arguments: finder}, is_boundary=True)


SELECTORS = {
    "begin": _plain(placing.current_line),  # its scope is the document, unless the rule gives another
    "end": _plain(placing.last_line),
    "current": _plain(placing.current_line),
    "lastpart": _plain(placing.last_part),
    "pageChange": _boundary(placing.next_page),
    "field": _plain(placing.edge_of, "b"),  # a block's name alone stands for this
    "beforeField": _plain(placing.before_block, "nb"),
    "chooseFieldBegin": _plain(placing.start_of, "b+"),
    "chooseFieldEnd": _plain(placing.end_of, "b+"),
    "leftof": _plain(nearest(placing.is_left_of), "b"),
    "rightof": _plain(nearest(placing.is_right_of), "b"),
    "above": _plain(nearest(placing.is_over), "b"),
    "below": _plain(nearest(placing.is_under), "b"),
    "endleftof": _boundary(first_not(placing.is_left_of), "b"),
    "endrightof": _boundary(first_not(placing.is_right_of), "b"),
    "paraEnd": _plain(placing.paragraph_end),
    "paraChange": _boundary(placing.paragraph_start),
    "blockEnd": _plain(placing.block_end),
    "verticalSpace": Kind({"": placing.after_empty_line, "n": placing.before_space}, is_boundary=True),
    "verticalSplit": _plain(placing.vertical_split, "nn"),
    "changeWeight": _boundary(change(in_weight)),
    "changeSizeOrWeight": _boundary(change(in_size, in_weight)),
    "changeSizeOrWeightOrAllCaps": _boundary(change(in_size, in_weight, in_all_capitals)),
    "changeSizeOrWeightOrCaps": _boundary(change(in_size, in_weight, in_all_capitals, in_title_case)),
    "sizechange": Kind({"": change(in_size), "n": typeface.size_change}, is_boundary=True),
    "sizepctchange": _boundary(typeface.percent_change, "n"),
    "size": _plain(typeface.size_between, "nn"),
    "largersize": _boundary(typeface.larger),
    "smallersize": _boundary(typeface.smaller),
    "largeststrsize": _plain(typeface.largest_phrase, "nn"),
    "looseLargeststrsize": _plain(typeface.largest_lettering, "nn"),
    "largest": Kind({"": typeface.largest_free, "nn": typeface.largest_free}),
    "regexps": _plain(Search.matching, "p"),
    "dateformat": Kind({"": wording.usual_date, "d": Search.matching}),
    "beginwithmonth": _plain(wording.begins_with_month),
    "cityState": _plain(wording.city_and_state),
    "containsName": _plain(wording.contains_name),
    "containsOnlyName": _plain(wording.only_names),
    "titleCaseOrAllCaps": Kind({"": wording.capitalised, "n": wording.capitalised}),
}
OTHER_NAMES = {
    "onesection": "current",
    "firstpart": "current",
    "beforeTag": "beforeField",
    "boldchange": "changeWeight",
    "layoutchange": "changeSizeOrWeight",
    "typoGraphychange": "changeSizeOrWeightOrAllCaps",
    "featurechange": "changeSizeOrWeightOrCaps",
    "nameformat": "containsName",
    "regexprs": "regexps",
    "regexp": "regexps",
}
SPELLINGS = {spelling.lower(): name for spelling, name in ({name: name for name in SELECTORS} | OTHER_NAMES).items()}


@dataclass(frozen=True, slots=True)
class Selector:
    name: str
    signature: str
    arguments: tuple[object, ...]
    shown: str  # as its author wrote it
    shift: int = 0  # -1 for the line before the one that is found, and 1 for the one after
    scope: str | None = None  # "document", "page", or the name of a block

    @property
    def is_wording(self) -> bool:
        """It looks for a text or a pattern of its author's."""
        return self.signature == "p"

    def find(self, search: Search) -> int | None:
        kind = SELECTORS[self.name]
        found = kind.finders[self.signature](search, *self.arguments)
        if found is None and search.for_end and kind.is_boundary:
            return search.lines.stop - 1
        return None if found is None else found + self.shift
