"""What a catalog teaches about titles, names, numbers and the other things that a title page holds."""

from dataclasses import dataclass, field

from engine.metadata.validation.features import end_features, join_features, line_features, start_features
from engine.metadata.validation.linear import Hashes, Linear
from engine.metadata.validation.measures import Spread, is_spelt_like_a_word, phrases, rate, spelled
from engine.metadata.validation.usual_case import UsualCase

KINDS = ("title", "person", "body", "series", "number", "date", "place", "note", "prose")
_MOST_REMEMBERED = 2000
_LAST_LATIN = "\u024f"  # the spelling of other scripts cannot be judged


@dataclass(frozen=True, eq=False, repr=False)
class Reference:
    common_words: frozenset[str]  # those that the models know by name
    dictionary: frozenset[str]  # without case or accents
    triples: frozenset[str]  # the runs of three letters that words are made of
    known_phrases: Hashes  # hashed with their kind
    number_shapes: Hashes
    spreads: dict[tuple[str, str], Spread]  # by kind and measure
    line_model: Linear
    edge_model: Linear
    join_model: Linear
    case: UsualCase
    _lines: dict[str, list[float]] = field(default_factory=dict)

    def likeness(self, text: str) -> dict[str, float]:
        """For each of KINDS, the chance that the line is one, or a piece of one."""
        if (chances := self._lines.get(text)) is None:
            if len(self._lines) >= _MOST_REMEMBERED:
                self._lines.clear()
            chances = self._lines[text] = self.line_model.chances(line_features(text, self.common_words))
        return dict(zip(KINDS, chances, strict=True))

    def title_edges(self, text: str) -> tuple[float, float]:
        """Whether a title can begin so, and end so: 1 for words as common at that edge as inside a title."""
        start = self.edge_model.chance(start_features(text, self.common_words))
        end = self.edge_model.chance(end_features(text, self.common_words))
        return min(1.0, 2 * start), min(1.0, 2 * end)

    def joins(self, upper: str, lower: str) -> float:
        """The chance that two lines are one phrase of a title, where that is as likely as not beforehand."""
        kinds = verdict(list(self.likeness(upper).values())), verdict(list(self.likeness(lower).values()))
        return self.join_model.chance(join_features(upper, lower, kinds, self.common_words))

    def dictionary_rate(self, parts: list[str], more_words: frozenset[str]) -> float:
        """No catalog has every term or language, so a strange word that is spelt like a word counts for half."""
        return dictionary_rate(parts, self.triples, self.dictionary, more_words)

    def phrase_rate(self, kind: str, parts: list[str], length: int) -> float:
        return rate(phrases(kind, parts, length), self.known_phrases)


def verdict(chances: list[float]) -> str:
    """The likeliest kind and how sure it is, as one feature."""
    best = max(chances)
    return f"{KINDS[chances.index(best)]}{(best > 0.6) + (best > 0.9)}"


def dictionary_rate(parts: list[str], triples: frozenset[str], *dictionaries: frozenset[str]) -> float:
    if not (checked := set(spelled(parts))):
        return 0.0
    strange = checked.difference(*dictionaries)
    return 1 - sum(0.5 if _may_be_a_word(word, triples) else 1 for word in strange) / len(checked)


def _may_be_a_word(word: str, triples: frozenset[str]) -> bool:
    return min(word) > _LAST_LATIN or is_spelt_like_a_word(word, triples)
