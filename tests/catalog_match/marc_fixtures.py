"""Invented catalog records, and the files that libraries would save them in."""

import json

from pymarc import Field, Indicators, Record, Subfield, record_to_xml

OFFICE = "Office of Tidal Marshes"


def field(line):
    """A field from its mnemonic form without the "=": "245 10$aTitle"."""
    indicators, *parts = line[4:].split("$")
    return Field(line[:3], Indicators(*indicators.ljust(2)), [Subfield(part[0], part[1:]) for part in parts])


def record(id, title, *lines, dates="2021    ", form="o", level="m", language="eng", status="n", issuer=OFFICE):
    fields = [Field("001", data=id)] if id else []
    fields.append(Field("008", data=f"240101s{dates}dcu     {form}    f000 0 {language} d"))
    fields += map(field, [f"245 00$a{title}", f"264  1$b{issuer}", *lines])
    return Record(fields=fields, leader=f"00000{status}a{level} a2200000 i 4500")


def binary(*records):
    return b"".join(each.as_marc() for each in records)


def xml(*records):
    return b"<collection>\n" + b"\n".join(record_to_xml(each, namespace=True) for each in records) + b"\n</collection>"


def mrk(*records):
    return "\n".join(map(str, records)).encode()


def json_lines(*records):
    return "\n".join(json.dumps(each.as_dict()) for each in records).encode()


def saved(folder, content, name="records"):
    (folder / name).write_bytes(content)
    return folder / name
