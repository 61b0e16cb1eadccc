"""An invented PDF with the counts of the one that McFadden, Kooper, Lee and Bajcsy (2010) timed."""

import io
import random
import zlib
from itertools import accumulate

import numpy as np
from PIL import Image
from specimens import serialised

_PAGES, _WORDS, _IMAGES, _GRAPHICS = 248, 179_187, 236, 30_924
_PIXELS, _QUALITY = (640, 480), 75  # which bring the file to about 10.3 MB
_VOCABULARY, _WORDS_A_LINE = 12_000, 16
_SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprst" for vowel in "aeiou"]
_FONT = "/Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>>>"


def illustrated_report() -> bytes:
    chooser = random.Random(248)
    vocabulary = [_term(chooser) for _ in range(_VOCABULARY)]
    zipf = list(accumulate(1 / rank for rank in range(1, _VOCABULARY + 1)))
    objects, kids = [b"<</Type/Catalog/Pages 2 0 R>>", b""], []

    def add(entries: str, stream: bytes = b"") -> str:
        body = b"<<%s/Length %d>>\nstream\n%s\nendstream" % (entries.encode(), len(stream), stream)
        objects.append(body if stream else f"<<{entries}>>".encode())
        return f"{len(objects)} 0 R"

    for page in range(_PAGES):
        content = _text(chooser.choices(vocabulary, cum_weights=zipf, k=_share(_WORDS, page)))
        content += "".join(_graphic(chooser) for _ in range(_share(_GRAPHICS, page)))
        resources = _FONT
        if _share(_IMAGES, page):
            kind = "/Subtype/Image/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode"
            resources += f"/XObject<</I {add(f'{kind}/Width {_PIXELS[0]}/Height {_PIXELS[1]}', _photograph(page))}>>"
            content += "q 240 0 0 180 60 60 cm /I Do Q"
        stream = add("/Filter/FlateDecode", zlib.compress(content.encode()))
        kids.append(add(f"/Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<<{resources}>>/Contents {stream}"))
    objects[1] = f"<</Type/Pages/Count {_PAGES}/Kids[{' '.join(kids)}]>>".encode()
    return serialised(objects)


def _share(total: int, page: int) -> int:
    return total * (page + 1) // _PAGES - total * page // _PAGES


def _term(chooser: random.Random) -> str:
    if (lot := chooser.random()) < 0.06:
        return str(chooser.randrange(2010)) if lot < 0.04 else f"{chooser.uniform(0, 100):.2f}"
    return "".join(chooser.choices(_SYLLABLES, k=chooser.randint(1, 4)))


def _text(words: list[str]) -> str:
    lines = (" ".join(words[start : start + _WORDS_A_LINE]) for start in range(0, len(words), _WORDS_A_LINE))
    return "BT /F1 9 Tf 10 TL 60 730 Td " + " ".join(f"({line.capitalize()}.) Tj T*" for line in lines) + " ET\n"


def _graphic(chooser: random.Random) -> str:
    """Of 2 to 12 segments, a quarter of them curves."""
    x, y = chooser.uniform(330, 540), chooser.uniform(80, 220)

    def point() -> str:
        return f"{x + chooser.uniform(-15, 15):.2f} {y + chooser.uniform(-15, 15):.2f}"

    segments = (
        f"{point()} {point()} {point()} c" if chooser.random() < 0.25 else f"{point()} l"
        for _ in range(chooser.randint(2, 12))
    )
    return f"{point()} m {' '.join(segments)} S\n"


def _photograph(seed: int) -> bytes:
    chooser, file = np.random.default_rng(seed), io.BytesIO()
    patches = Image.fromarray(chooser.integers(0, 256, (6, 8, 3), dtype=np.uint8))
    grain = chooser.normal(0, 4, (_PIXELS[1], _PIXELS[0], 1))
    levels = np.asarray(patches.resize(_PIXELS, Image.Resampling.BICUBIC)) + grain
    Image.fromarray(levels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=_QUALITY)
    return file.getvalue()
