"""Invented figures, tables and algorithms: their LaTeX, and what should be found in them."""

from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from layouts import words

_UNITS = (("(m)", "(m)"), ("(\\%)", "(%)"), ("(km$^2$)", "(km²)"), ("(kg)", "(kg)"), ("", ""), ("", ""))
_RAISED = str.maketrans("23456ab", "²³⁴⁵⁶ᵃᵇ")
_Cell = tuple[str, str]  # as typed, and as it should be read


@dataclass(frozen=True, slots=True)
class Float:
    kind: str
    caption: str
    source: str
    height: int = 0  # of a figure's picture, in points
    cells: list[list[str]] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)  # words of each line of pseudocode


def draw_pictures(folder: Path) -> None:
    Image.radial_gradient("L").point(lambda shade: 40 + shade // 2).save(folder / "photo.png")
    canvas = Canvas(str(folder / "plot.pdf"), (240, 140), invariant=True)
    canvas.setFont("Helvetica", 8)
    canvas.rect(30, 26, 206, 112)
    for step in range(5):
        canvas.drawString(28 + 48 * step, 15, str(10 * step))
        canvas.drawString(12, 24 + 26 * step, f"0.{2 * step}")
        canvas.line(30 + 40 * step, 30 + 4 * step**2, 70 + 40 * step, 30 + 4 * (step + 1) ** 2)
    canvas.drawString(90, 3, "Distance from the inlet (km)")
    canvas.drawString(40, 124, "Observed")
    canvas.save()


def _caption(chooser: Random) -> str:
    more = words.sentences(chooser, chooser.choice((0, 0, 1, 2)))
    return f"{words.phrase(chooser, chooser.randint(1, 3)).capitalize()}. {more}".strip()


def _floated(kind: str, content: str, chooser: Random, *, is_wide: bool) -> str:
    name, place = kind + "*" * is_wide, "t" if is_wide else chooser.choice(("t", "htbp", "tb"))
    return f"\\begin{{{name}}}[{place}]\n{content}\n\\end{{{name}}}"


def figure(label: str, chooser: Random) -> Float:
    caption, height, panels = _caption(chooser), chooser.randint(80, 150), chooser.choice((1, 1, 2, 3))
    name, width = chooser.choice(("plot", "plot", "photo")), 0.9 / panels
    picture = f"\\includegraphics[width=\\linewidth,height={height}pt]{{{name}}}"
    parts = [
        f"\\begin{{minipage}}[t]{{{width:.2f}\\linewidth}}\\centering{picture}"
        + (f"\\\\{{\\footnotesize ({letter}) {words.noun(chooser).capitalize()}}}" if panels > 1 else "")
        + "\\end{minipage}"
        for letter in "abc"[:panels]
    ]
    content = "\\centering" + "\\hfil".join(parts) + f"\n\\caption{{{caption}}}\\label{{{label}}}"
    return Float("figure", caption, _floated("figure", content, chooser, is_wide=panels > 2), height)


def _value(column: int, chooser: Random) -> _Cell:
    number, power, mark = f"{chooser.uniform(1, 99):.1f}", chooser.choice("23456"), chooser.choice("ab")
    if column == 0:
        return (
            (f"{number}$^{{\\mathrm{{{mark}}}}}$", number + mark.translate(_RAISED)) if power == "2" else (number,) * 2
        )
    if column == 1:
        return f"${number}\\times10^{{{power}}}$", f"{number}×10{power.translate(_RAISED)}"
    if column == 2:
        return f"{number} $\\pm$ 0.{power}", f"{number} ± 0.{power}"
    text = (f"{chooser.randint(1, 40000):,}", words.noun(chooser), f"{number} ({power})")[column - 3]
    return text, text


def _rows(chooser: Random, columns: int, count: int) -> list[list[_Cell]]:
    kinds = [chooser.choice((0, 0, 0, 1, 2, 3, 3, 4, 5)) for _ in range(columns)]
    heads = [(words.noun(chooser).capitalize(), chooser.choice(_UNITS[4:] if columns < 4 else _UNITS)) for _ in kinds]
    rows = [[("Site", "Site"), *((f"{name} {typed}", f"{name} {read}".strip()) for name, (typed, read) in heads)]]
    for _ in range(count):
        stub = (words.term if columns == 4 else words.noun)(chooser).capitalize()
        rows.append([(stub, stub), *(_value(kind, chooser) for kind in kinds)])
    return rows


def table(label: str, chooser: Random, *, may_be_long: bool) -> Float:
    style = chooser.choice(("booktabs", "booktabs", "ruled", "lined", "long" if may_be_long else "ruled"))
    columns, caption = chooser.choice((2, 2, 3 if may_be_long else 2, 4)), _caption(chooser)
    rows = _rows(chooser, columns, chooser.randint(45, 70) if style == "long" else chooser.randint(3, 9))
    head, *body = (" & ".join(typed for typed, _ in row) + " \\\\" for row in rows)
    letters, heading = "l" + chooser.choice("rc") * columns, f"\\caption{{{caption}}}\\label{{{label}}}"
    cells = [[read for _, read in row] for row in rows]
    if style == "long":
        again = chooser.choice(("", f"\\multicolumn{{{columns + 1}}}{{l}}{{Table \\thetable\\ (continued)}}\\\\"))
        top = f"{heading}\\\\ \\hline {head}\\hline\\endfirsthead {again}\\hline {head}\\hline\\endhead\\hline\\endfoot"
        source = "\n".join([f"\\begin{{longtable}}{{{letters}}}", top, *body, "\\end{longtable}"])
        return Float("table", caption, source, cells=cells)
    spec, content = {
        "booktabs": (letters, f"\\toprule {head} \\midrule {' '.join(body)} \\bottomrule"),
        "lined": (letters, f"\\hline\\hline {head} \\hline {' '.join(body)} \\hline\\hline"),
        "ruled": (f"|{'|'.join(letters)}|", " \\hline ".join(["", head, *body, ""])),
    }[style]
    grid = chooser.choice(("", "\\small")) + f"\\begin{{tabular}}{{{spec}}}{content}\\end{{tabular}}"
    note = f"\\par\\smallskip{{\\footnotesize $^{{\\mathrm{{a}}}}$ From the {words.term(chooser)}.}}" * (
        "ᵃ" in str(cells)
    )
    is_under = label.endswith("-under")
    content = f"\\centering {grid}\n{heading}" if is_under else f"{heading}\n\\centering {grid}{note}"
    return Float("table", caption, _floated("table", content, chooser, is_wide=columns == 4), cells=cells)


def algorithm(label: str, chooser: Random) -> Float:
    caption, steps = words.phrase(chooser, chooser.randint(1, 3)).capitalize(), [words.term(chooser) for _ in range(6)]
    code = (
        "\\REQUIRE the {} $X$ \\STATE $s \\leftarrow$ the {} \\FOR{{each {} $x_i$}} \\IF{{$x_i >$ {}}}"
        "\\STATE update the {} \\ENDIF \\ENDFOR \\RETURN the {}"
    ).format(*steps)
    content = f"\\caption{{{caption}}}\\label{{{label}}}\\begin{{algorithmic}}[{chooser.randint(0, 1)}]\n{code}"
    source = _floated("algorithm", content + "\\end{algorithmic}", chooser, is_wide=False)
    return Float("algorithm", caption, source, steps=steps)
