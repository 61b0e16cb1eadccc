"""An invented paper: its LaTeX in a layout, and the truth about it."""

import re
import tomllib
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import Any

from layouts import floats, words
from layouts.floats import Float
from layouts.works import invented_works

Truth = dict[str, Any]
_PACKAGES = "\\usepackage{graphicx,booktabs,url}\n"
_EQUATION = "\\begin{equation} y_i = \\sum_{j=1}^{n} \\alpha_j x_{ij}^2 + \\frac{b}{2} \\end{equation}"


@dataclass(frozen=True, slots=True)
class Layout:
    """An entry of layouts.toml, which explains the fields."""

    name: str
    preamble: str
    front: str
    style: str
    author: str = "\\author{<given> <family>}"
    between: str = "\n"
    natbib: bool = True
    long_tables: bool = False
    algorithms: bool = True
    appendix: str = "\\appendix"


def all_layouts() -> list[Layout]:
    entries = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(encoding="utf-8"))
    return [Layout(name, **entry) for name, entry in entries.items()]


def _filled(template: str, values: dict[str, str]) -> str:
    return re.sub(r"<(\w+)>", lambda found: values[found[1]], template)


class Paper:
    def __init__(self, layout: Layout, chooser: Random) -> None:
        self._layout, self._chooser = layout, chooser
        self.works = invented_works(chooser)
        self._uncited = chooser.sample(self.works, len(self.works))
        self._citing: dict[str, list[str]] = defaultdict(list)
        self._floats: list[tuple[Float, str]] = []  # each with the words of the sentence that names it
        self._headings: list[str] = []
        self._table_suffix = chooser.choice(("", "", "", "-under"))
        title = words.phrase(chooser, chooser.randint(2, 3))
        title = chooser.choice((title.capitalize(), words.titled(title)))
        self._title = title + chooser.choice(("", "", f": A {words.titled(words.term(chooser))} Approach"))
        self._authors = list(dict.fromkeys(words.person(chooser) for _ in range(chooser.choice((1, 2, 3, 4, 6)))))
        self._abstract = words.sentences(chooser, chooser.randint(4, 7))
        self.source = self._written()

    def truth(self) -> Truth:
        kinds = [each.kind for each, _ in self._floats]
        return {
            "kind": "paper",
            "title": self._title,
            "authors": [" ".join(name) for name in self._authors],
            "abstract_start": " ".join(self._abstract.split()[:18]),
            "references": len(self.works),
            **{f"{kind}s": kinds.count(kind) for kind in ("figure", "table", "algorithm")},
            "venue": self._layout.name,
            "labelled_by": "construction",
            "headings": self._headings,
            "works": [
                {"title": x.title, "year": x.year, "first_page": x.first_page, "citing": self._citing[x.key]}
                for x in self.works
            ],
            "floats": [asdict(each) | {"named": named} for each, named in self._floats],
        }

    def _written(self) -> str:
        layout, chooser = self._layout, self._chooser
        packages = _PACKAGES + "\\usepackage{longtable}" * layout.long_tables
        packages += "\\usepackage{algorithm,algorithmic}" * layout.algorithms
        own = [words.titled(words.phrase(chooser, chooser.randint(1, 2))) for _ in range(3)]
        middle = chooser.choice((["Methods", "Results", "Discussion"], ["Related Work", *own[:2]], [own[0], "Results"]))
        text = [self._section(heading, chooser.randint(3, 5)) for heading in ("Introduction", *middle)]
        while self._uncited:
            text.append(self._paragraph())
        text += [self._section("Conclusions", 1), "\\section*{Acknowledgments}", words.sentences(chooser, 2)]
        text += [f"\\bibliographystyle{{{layout.style}}}" * bool(layout.style), "\\bibliography{works}"]
        if chooser.random() < 0.4:
            text += [layout.appendix, self._section(own[2], 3)]
        values = self._front() | {"packages": packages}
        opening = _filled(f"{layout.preamble}\n\\begin{{document}}\n{layout.front}", values)
        return "\n\n".join([opening, *text, "\\end{document}\n"])

    def _front(self) -> dict[str, str]:
        chooser = self._chooser
        places = [words.address(chooser) for _ in range(2)]
        people = [
            {"given": given, "family": family, "n": str(at % 2 + 1), "email": f"author{at}@example.org"}
            | places[at % 2]
            for at, (given, family) in enumerate(self._authors)
        ]
        return {
            "title": self._title,
            "short": " ".join(self._title.split()[:2]),
            "abstract": self._abstract,
            "keywords": ", ".join(words.term(chooser) for _ in range(3)),
            "authors": self._layout.between.join(_filled(self._layout.author, each) for each in people),
            **{f"place{at}": ", ".join(place.values()) for at, place in enumerate(places, 1)},
        }

    def _section(self, heading: str, paragraphs: int) -> str:
        chooser, parts = self._chooser, [f"\\section{{{heading}}}"]
        self._headings.append(heading)
        for at in range(paragraphs):
            if heading != "Introduction" and paragraphs > 1 and chooser.random() < 0.3:
                parts.append(f"\\subsection{{{words.term(chooser).capitalize()}}}")
            parts.append(self._paragraph(with_float=at > 0 and heading != "Introduction" and chooser.random() < 0.8))
        return "\n\n".join(parts)

    def _paragraph(self, *, with_float: bool = False) -> str:
        chooser = self._chooser
        said = [self._sentence() for _ in range(chooser.randint(3, 7))]
        if chooser.random() < 0.15:
            said.insert(1, f"{words.statement(chooser)}, so that {_EQUATION} where $x$ is the {words.term(chooser)}.")
        if chooser.random() < 0.1:
            said[-1] += f"\\footnote{{{words.sentences(chooser, 1)}}}"
        if with_float:
            sentence, source = self._float()
            said.insert(chooser.choice((0, 0, 1, len(said))), sentence)
            said.append(f"\n\n{source}")
        return " ".join(said)

    def _sentence(self) -> str:
        chooser = self._chooser
        if chooser.random() > 0.3:
            return words.sentences(chooser, 1)
        count, clause = chooser.choice((1, 1, 1, 2, 3, 4)), words.clause(chooser)
        cited = [self._uncited.pop() for _ in self._uncited[:count]] or chooser.sample(self.works, count)
        for work in cited:
            self._citing[work.key].append(clause)
        keys = ",".join(work.key for work in cited)
        if self._layout.natbib and len(cited) == 1 and chooser.random() < 0.4:
            return f"\\citet{{{keys}}} found that the {clause}."
        tail = chooser.choice(("", "", f", unlike the {words.term(chooser)}"))
        return f"The {clause}~\\{'citep' if self._layout.natbib else 'cite'}{{{keys}}}{tail}."

    def _float(self) -> tuple[str, str]:
        chooser, label = self._chooser, f"float{len(self._floats)}"
        kind = chooser.choice(("figure", "table") * 3 + ("algorithm",) * self._layout.algorithms)
        if kind == "table":
            label += self._table_suffix
            made = floats.table(label, chooser, may_be_long=self._layout.long_tables)
        else:
            made = (floats.figure if kind == "figure" else floats.algorithm)(label, chooser)
        word, clause = chooser.choice(("Figure", "Fig.")) if kind == "figure" else kind.title(), words.clause(chooser)
        self._floats.append((made, clause))
        name = f"{word}~\\ref{{{label}}}"
        forms = f"{name} shows that the {clause}.", f"The {clause} ({name}).", f"The {clause}, as given in {name}."
        return chooser.choice(forms), made.source
