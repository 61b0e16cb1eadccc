"""Reading the label at the start of a line: "Fig. 3.", "TABLE IV", "Figure 2-1 |"."""

import re
from dataclasses import dataclass

from engine.entities.captions.model import Kind

_LOST_LETTERS = r"[\ue000-\uf8ff\ufffd]{0,5}(?= \d{1,2}: [A-Z(])"  # small capitals that have no Unicode
# With the letters that OCR mistakes, and with the spaces of letter-spaced type.
_WORDS: dict[Kind, str] = {
    "figure": rf"f ?[il1í] ?[gq9] ?[uvn] ?[rt] ?[eaco]|f ?[il1] ?g(?: ?[.,])?|(?-i:F){_LOST_LETTERS}",
    "table": rf"tableau|tabel(?:a|le)|t ?a ?[bh] ?[l1i] ?[eac]|tab\.?|cuadro|(?-i:T){_LOST_LETTERS}",
    "algorithm": r"a ?lgorithm|algoritmo|alg\.|procedure|pseudo-? ?code",
}
_ROMAN = r"(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
NUMBER = rf"(?:(?:[A-Z]{{1,2}}|{_ROMAN})[-.–‑]?)?\d{{1,3}}(?:[-.–‑]\d{{1,3}}(?!\d)){{0,3}}(?!\d)|{_ROMAN}(?![A-Z])"
SERIES = (
    r"(?i:(?P<supplement>supp(?:l(?:ementa(?:ry|l))?|orting)?\.?(?: information)? )|(?P<extended>extended data )"
    r"|(?P<appendix>appendix(?: (?P<division>\w{1,2})(?=[—–]))?[ —–]))?"
)
_KINDS = "|".join(f"(?P<{kind}>{word})" for kind, word in _WORDS.items())
_LABEL = re.compile(
    rf"(?:\(See figure on \w+ page\.?\) ?|[^\w\s(\[\"“'‘]{{1,2}} ?)?{SERIES}(?P<word>(?i:{_KINDS})) ?(?:(?i:no)\. ?)?"
    rf"(?P<number>(?<= [A-Z] )\d \d(?= )|{NUMBER}|(?<=[ .])(?:[Il1]{{1,3}}|[Il][\dO]|[A-Z]))"
    r"(?P<part>(?<=[\dIVXl])(?:[a-h]|(?<=\d)[A-H])(?![^\W_])|\([a-hA-H](?:[,–-] ?[a-hA-H]){0,4}\))?"
    r"(?:(?![^\W_])|(?<=\d)(?=[A-Z]))"
    r" ?(?P<mark>[.:] ?(?:[—–]|-{1,2}(?!\d))|\.m(?=[A-Z]{2}|[A-Z][a-z])|[.:|│∣•·—–]|-{1,2})? ?"
)
_AGAIN = r"(?:cont(?:inued|inuation|inuaci[oó]n|inúa|['’]?d)?|conclu(?:ded|sión))\b"
_CONTINUED = re.compile(rf"(?i)^\W{{0,6}}{_AGAIN}(?: from [\w ]{{1,20}})?(?: ?[.)\]]+ ?|$|(?<=ed)[:,] ?)")
_CONTINUED_AT_END = re.compile(rf"(?i)(?:[(\[—–.,-] ?{_AGAIN}|\bcontinued)\W{{0,3}}$|\({_AGAIN}\.?\)")
_POINTER = re.compile(r"(?i)\W{0,3}(?:see )?(?:(?:legend|caption) (?:on |overleaf)|(?:next|previous) page for )")
_NO_CAPTION = re.compile(
    r"(?i)\W{0,3}(?:(?:(?:goes|about|near|around|approximately|should be) ){0,2}here\W*$"
    r"|continue[ds] (?:on|overleaf)|(?:figure supplement|source (?:data|code)|video|animation) \d)"
)
_DASHES = str.maketrans("–‑", "--")


@dataclass(frozen=True, slots=True)
class Label:
    kind: Kind
    word: str  # as printed
    number: str
    part: str  # the "a" of "Figure 3a"
    mark: str  # between it and the text: ".", ":", "|", "-" or nothing
    end: int  # where the text starts

    @property
    def is_supplementary(self) -> bool:
        return bool(re.match(r"S[-.]?\d|ED\d", self.number))


def read_label(text: str) -> Label | None:
    found = _LABEL.match(text)
    if not found or _NO_CAPTION.match(text, found.end()):
        return None
    kind = next(kind for kind in _WORDS if found[kind])
    number = in_series(found, found["number"].replace(" ", ""))
    word = found["word"].capitalize() if found["division"] else found["word"]  # "Appendix 1—figure 2"
    return Label(kind, word, number, found["part"] or "", _plain_mark(found["mark"] or ""), found.end())


def in_series(found: re.Match[str], number: str) -> str:
    """The number of "Supplementary Figure 1" is "S1", and that of "Appendix Table 1" is "A1"."""
    number = number.translate(_DASHES)
    if not number[0].isdigit():
        return number
    if found["division"]:
        return f"A{found['division']}-{number}" if found["division"].isdigit() else f"{found['division']}-{number}"
    return ("S" if found["supplement"] else "ED" if found["extended"] else "A" if found["appendix"] else "") + number


def _plain_mark(mark: str) -> str:
    return "-" if mark.endswith(("-", "–", "—", "m")) else "|" if mark and mark not in ".:" else mark


def says_continued(text: str) -> bool:
    return bool(_CONTINUED.match(text) or _CONTINUED_AT_END.search(text[-200:]))


def points_to_legend(text: str) -> bool:
    """As "(See legend on next page.)" does."""
    return bool(_POINTER.match(text))


def key_of(number: str) -> str:
    """The same for "A-1", "A.1" and "A1", and for "IV" and "4"."""
    if re.fullmatch(_ROMAN, number):
        values = [{"I": 1, "V": 5, "X": 10, "L": 50}[letter] for letter in number]
        return str(sum(-now if now < then else now for now, then in zip(values, [*values[1:], 0], strict=True)))
    return re.sub(r"(?<=[A-Z])-", "", number.replace(".", "-"))


def place_of(number: str) -> tuple[str, int]:
    """Its series and its place in that: ("2-", 3) for "2.3"."""
    key = key_of(number)
    series = key.rstrip("0123456789")
    return (series, int(key[len(series) :])) if series != key else ("letter", ord(key[0]) - ord("A") + 1)
