"""The sentences that speak of a figure, a table or an algorithm."""

import re
from collections import defaultdict

from engine.entities.captions import Kind
from engine.entities.model import Mention, Sections
from engine.entities.sentences import sentences_of


def mentions_by_number(sections: Sections, kind: Kind) -> dict[str, tuple[Mention, ...]]:
    found = defaultdict(list)
    for mention in sentences_of(sections):
        for number in dict.fromkeys(re.findall(rf"(?i)\b{kind[:3]}\w*\.? ?(\d+)", mention.sentence)):
            found[number].append(mention)
    return {number: tuple(mentions) for number, mentions in found.items()}
