"""All that rules can see of a file. It is stored, so that a changed rule needs neither the file nor its reading."""

import json
import zlib
from dataclasses import dataclass, replace

from engine.context import Context
from engine.plain import from_plain, to_plain

MOST_CHARACTERS = 60_000
MOST_OF_FULL_TEXT = 2_000_000
FULL_TEXT = "full_text"


class FullTextNeeded(Exception):
    """A rule asks for more of the file than was read."""


@dataclass(frozen=True, slots=True)
class Subject:
    context: Context
    texts: dict[str, str]
    numbers: dict[str, float | None]
    all_seen: bool  # it has pages, and none of them waits for OCR

    def text(self, field: str) -> str:
        """Raises FullTextNeeded."""
        if field == FULL_TEXT and field not in self.texts:
            raise FullTextNeeded
        return self.texts.get(field, "")

    def with_full_text(self, text: str) -> "Subject":
        return replace(self, texts=self.texts | {FULL_TEXT: clipped(text, MOST_OF_FULL_TEXT)})

    def packed(self) -> bytes:
        """Most fields are stretches of `text`, and are stored as where they start and how long they are."""
        whole = self.texts["text"]
        starts = {name: whole.find(text) for name, text in self.texts.items() if name != "text"}
        stretches = {name: (start, len(self.texts[name])) for name, start in starts.items() if start >= 0}
        texts = {name: text for name, text in self.texts.items() if name not in stretches}
        stored = [to_plain(self.context), texts, stretches, self.numbers, self.all_seen]
        return zlib.compress(json.dumps(stored).encode(), 3)

    @staticmethod
    def unpacked(packed: bytes) -> "Subject":
        context, texts, stretches, numbers, all_seen = json.loads(zlib.decompress(packed))
        texts |= {name: texts["text"][start : start + length] for name, (start, length) in stretches.items()}
        return Subject(from_plain(Context, context), texts, numbers, all_seen)


def clipped(text: str, most: int = MOST_CHARACTERS) -> str:
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\n{text[1 - most // 2 :]}"
