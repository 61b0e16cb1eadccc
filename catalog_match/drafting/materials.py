"""The type of material, as far as a file's format tells it."""

from dataclasses import dataclass, replace

from engine.reading.formats import SLIDES, SPREADSHEETS


@dataclass(frozen=True, slots=True)
class Material:
    type_of_record: str  # leader/06
    type_of_file: str | None  # 006/09; a computer file has it in its 008, and needs no 006
    coded: str  # 008/18-34
    content: tuple[str, str]  # RDA's term and code
    dublin_core: str  # the DCMI type
    unit: str | None = None  # what `page_count` counts
    extent: str | None = None  # where nothing is counted


TEXT = Material("a", "d", "|||| o||||f000 0 ", ("text", "txt"), "Text", unit="page")
_SOUND = Material("i", "h", "nnnn|o|||||||| n ", ("spoken word", "spw"), "Sound", extent="1 audio file")
_VIDEO = Material(
    "g", "c", "--- |     fo   v|", ("two-dimensional moving image", "tdi"), "MovingImage", extent="1 video file"
)
_DATA = Material("m", None, "    |o  a f      ", ("computer dataset", "cod"), "Dataset")
_BY_FORMAT = {
    "audio": _SOUND,
    "video": _VIDEO,
    **dict.fromkeys(SPREADSHEETS, _DATA),
    **dict.fromkeys(SLIDES, replace(TEXT, unit="slide")),
    **dict.fromkeys(("html", "text", "epub"), replace(TEXT, unit=None)),
}


def material_of(format: str) -> Material:
    return _BY_FORMAT.get(format, TEXT)


def extent_of(material: Material, page_count: int | None) -> str | None:
    if material.unit and page_count:
        return f"{page_count} {material.unit}{'s' * (page_count > 1)}"
    return material.extent
