"""Write a workspace of the current format that has rows in every table."""

import json
import shutil
import tempfile
from pathlib import Path

from govharvest.demo import catalog, site
from govharvest.workspace.database import FORMAT_VERSION
from govharvest.workspace.users import Users
from tests.support.commands import AGENCY, Govharvest
from tests.support.manuals import chapter
from tests.support.sites import Reply, serving

PASSWORD = "only for this fixture"


def freeze(govharvest):
    (govharvest.folder / "catalog.mrc").write_bytes(catalog.records())
    pages = {f"/{name}".removesuffix("index.html"): content for name, content in site.files().items()}
    del pages["/reports/ice-1978.pdf"]  # large, and slow to read again
    with serving(pages) as served:
        govharvest.run(served.url, "--catalog", "catalog.mrc")
        place = "--workspace", govharvest.workspace
        govharvest("overrule", f"{served.url}/news/letter.pdf", "--as", "in", "--by", "Ana", *place)
        govharvest("decide", f"{served.url}/reports/silt.pdf", "--as", "rejected", "--by", "Ana", *place)
        corrected = "--as", "accepted", "--set", "title=Reading a Harbor Chart", "--by", "Ana"
        govharvest("decide", f"{served.url}/reports/chart-fact-sheet.pdf", *corrected, *place)
        govharvest("decide", f"{served.url}/soundings/2025-01.pdf", "--serial", "--by", "Ana", *place)
        batch = "--format", "marc", "--batch", "First", "--verdict", "unreported"
        govharvest("export", *batch, "--output", govharvest.workspace / "first.mrc", *place)
        merged = (f"{served.url}/reports/{name}.pdf" for name in ("gauges", "breakwaters"))
        govharvest("groups", "merge", *merged, "--by", "Ana", *place)
        govharvest("groups", "split", f"{served.url}/manual/chapter1.pdf", "--by", "Ana", *place)
        govharvest("groups", "undo", 2, "--by", "Ana", *place)
        govharvest("entities", *place)
        del pages["/reports/depths.pdf"], pages["/manual/chapter3.pdf"]
        pages["/manual/chapter2.pdf"] = chapter(2)
        govharvest.run(served.url)
        govharvest.run(served.url)
        (govharvest.folder / "memo.txt").write_text("MEMORANDUM\nTO: Staff\nFROM: The Director\n")
        (govharvest.folder / "labels.csv").write_text("file,scope\nmemo.txt,out\n")
        govharvest("rules", "import", "labels.csv", "--by", "Ana", *place)
        (govharvest.folder / "ours.toml").write_text("[rules.slides]\nweight = -1\n")
        govharvest("rules", "save", "ours.toml", "--by", "Ana", *place)
        Users(govharvest.workspace).add("Ana", "admin", PASSWORD)
        govharvest("rules", "accept", "--by", "Ana", *place)
        govharvest("audit", "draw", "--seed", 1, *place)
        (govharvest.workspace / "loose.pdf").write_bytes(site.files()["manual/chapter3.pdf"])
        govharvest("entities", govharvest.workspace / "loose.pdf", *place)
        govharvest("search", "tide", *place)
        govharvest("leads", *place)
        govharvest("due", "--agency", AGENCY, "--force", *place)
        govharvest("prune", "--keep", 2, "--yes", *place)
        govharvest.run(served.url, "--max-pages", 2)
        pages["/robots.txt"] = Reply("Later", 429, {"Retry-After": 7200})
        govharvest.run(served.url, status=9)
    (govharvest.workspace / "exported.json").write_text(json.dumps(govharvest.export()))


if __name__ == "__main__":
    target = Path(__file__).with_name(f"format-{FORMAT_VERSION}")
    if target.with_suffix(".zip").exists():
        raise SystemExit(f"{target}.zip is frozen already.")
    with tempfile.TemporaryDirectory() as folder:
        freeze(made := Govharvest(Path(folder)))
        shutil.make_archive(target, "zip", made.workspace)
