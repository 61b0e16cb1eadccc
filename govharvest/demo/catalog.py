"""The demonstration catalog: an online record, a print one, an earlier edition, a work not on the site, a near miss."""

from pymarc import Field, Indicators, Record, Subfield

from govharvest.demo.site import AGENCY


def records() -> bytes:
    described = [
        ("Calibrating tide gauges in cold water", 2023, "HSB-TR-2023-11", "Sample, Ben", True),
        ("Condition of breakwaters on the north coast", 2019, "HSB-TR-2019-02", "Specimen, Cora", False),
        ("Channel depths of the principal harbors", 2020, "HSB-TR-2020-01", "Sample, Ben", True),
        ("Lighthouse foundations on soft ground", 2018, "HSB-TR-2018-05", None, True),
        ("Eelgrass recovery after dredging in Heron Bay", 2021, "HSB-TR-2022-07", "Instance, Eve", True),
    ]
    return b"".join(record_of(f"demo{n:05}", *each).as_marc() for n, each in enumerate(described, 1))


def record_of(
    control_number: str, title: str, year: int, report_number: str, author: str | None, online: bool
) -> Record:
    record = Record(leader="00000nam a2200000 i 4500", force_utf8=True)
    record.fields += (
        Field("001", data=control_number),
        Field("008", data=f"250101s{year}    dcu     {'o' if online else ' '}    f000 0 eng d"),
        _field("088", "  ", a=report_number),
        *([_field("100", "1 ", a=f"{author},", e="author.")] if author else []),
        _field("245", "10" if author else "00", a=f"{title}."),
        _field("264", " 1", a="Washington, DC :", b=f"{AGENCY},", c=f"{year}."),
        _field("300", "  ", a="1 online resource (6 pages)" if online else "6 pages"),
        _field("338", "  ", a="online resource" if online else "volume"),
        _field("710", "2 ", a=f"{AGENCY},", e="issuing body."),
    )
    return record


def _field(tag: str, indicators: str, **subfields: str) -> Field:
    return Field(tag, Indicators(*indicators), [Subfield(code, value) for code, value in subfields.items()])
