"""Remakes converted.zip: the invented documents of tests/support/offices.py, as LibreOffice saves them.

Run it from the project's root, as `python -m tests.engine.offices.convert`.
"""

import subprocess
import tempfile
from pathlib import Path

from tests.support.offices import make_pptx, make_word_report, make_xlsx, zipped

SOURCES = {
    "report.docx": (make_word_report(), ("doc", "rtf", "odt")),
    "slides.pptx": (make_pptx("Silt", "Sand"), ("ppt", "odp")),
    "tables.xlsx": (make_xlsx([["Tide tables"], ["Depth", "9 m"]], [["Notes"]]), ("xls", "ods")),
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        converted = {}
        for name, (content, forms) in SOURCES.items():
            (source := Path(scratch, name)).write_bytes(content)
            for form in forms:
                profile = f"-env:UserInstallation={Path(scratch, 'profile').as_uri()}"
                subprocess.run(["soffice", profile, "--headless", "--convert-to", form, name], cwd=scratch, check=True)
                converted[form] = source.with_suffix(f".{form}").read_bytes()
    Path(__file__).with_name("converted.zip").write_bytes(zipped(converted))
