import hashlib
import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pypdf
import pytest
from PIL import Image
from pypdf.generic import RectangleObject

from engine.context import Context
from engine.metadata import extract
from engine.reading import read
from engine.showing.pictures import LONGEST_SIDE, page_picture
from govharvest.pipeline.showing import Showing
from govharvest.review.rendering import templates
from govharvest.review.viewing.views import view_of
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.payloads import payload_of
from tests.support.children import quick_children
from tests.support.commands import InProcess, write_files
from tests.support.covers import cover_pdf
from tests.support.desk import served
from tests.support.viewing import long_report

FILES = {
    "long.pdf": long_report(),
    "broken.pdf": b"%PDF-1.4\nnothing follows",
    "page.html": b"<html><h1>Tides &lt;b&gt; of the Inner Basin</h1><p>Published March 2021</p></html>",
}
HASH = {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}
COPY = {name: f"/copies/{sha256}" for name, sha256 in HASH.items()}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    command = InProcess(tmp_path_factory.mktemp("viewer"))
    command.run(write_files(command.folder / "site", FILES))
    return command.workspace


@pytest.fixture(scope="module")
def client(root):
    with quick_children(), served(root) as client:
        yield client


@pytest.mark.parametrize("rotation", [0, 90, 180])
def test_a_box_lies_on_its_ink_whatever_the_rotation_and_crop(tmp_path, rotation):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(cover_pdf([(200, "Silt in the Outer Basin", 22, True, 150)])))
    writer.pages[0].rotate(rotation).cropbox = RectangleObject((100, 300, 560, 700))
    writer.write(path := tmp_path / "turned.pdf")
    (page,) = read(path, None).pages
    picture = Image.open(io.BytesIO(page_picture(path, 1, page.turn)))
    ink = picture.convert("L").point(lambda level: 255 * (level < 128)).getbbox()
    assert max(picture.size) == LONGEST_SIDE
    assert [side * page.width / picture.width for side in ink] == pytest.approx(page.lines[0].box, abs=7)


def test_pages_are_rendered_side_by_side_and_may_be_cached(client):
    with ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(client.get, (f"{COPY['long.pdf']}/pages/{number}" for number in (1, 2, 7, 14))))
    assert {reply.headers["content-type"] for reply in replies} == {"image/jpeg"}
    assert len({reply.content for reply in replies}) == 4
    assert "immutable" in replies[0].headers["cache-control"]


def test_only_the_latest_pictures_are_kept(root):
    with open_workspace(root) as workspace, workspace.database.reading() as connection, quick_children():
        content = payload_of(connection, HASH["long.pdf"]).content
        with closing(Showing(workspace.archives, workspace.settings.reading, room=70_000)) as showing:
            pictures = [showing.page(content, number, 0) for number in (2, 3)]
    assert showing.page(content, 3, 0) == pictures[1]
    assert "stopped" in showing.page(content, 2, 0).reason


@pytest.mark.parametrize(
    ("name", "number", "cause"),
    [("broken.pdf", 1, "damaged"), ("long.pdf", 15, "no such"), ("page.html", 1, "only")],
)
def test_a_page_that_cannot_be_rendered_says_why(client, name, number, cause):
    reply = client.get(f"{COPY[name]}/pages/{number}")
    assert (reply.headers["content-type"], reply.headers["cache-control"]) == ("image/svg+xml", "no-store")
    assert cause in reply.text


@pytest.mark.parametrize("route", ["", "/pages/1", "/pages/1/lines", "/sandboxed", "/original"])
def test_only_what_the_workspace_holds_is_served(client, route):
    assert client.get(f"/copies/{'0' * 64}{route}").status_code == 404
    assert client.get(f"/copies/govharvest.toml{route}").status_code == 422


def test_the_original_is_an_attachment(client):
    reply = client.get(f"{COPY['page.html']}/original")
    assert (reply.content, reply.headers["content-type"]) == (FILES["page.html"], "application/octet-stream")
    assert reply.headers["content-disposition"] == "attachment; filename*=UTF-8''page.html"


def test_pages_that_were_not_read_can_be_reached(client):
    first = client.get(COPY["long.pdf"]).text
    assert "Pages 6 to 9 were not read" in first
    assert "Heading of page 2" not in first
    assert "Heading of page 2" in client.get(f"{COPY['long.pdf']}/pages/2/lines").text
    assert 'alt="Page 7"' in client.get(f"{COPY['long.pdf']}?page=6").text
    assert "the last is page 14" in client.get(f"{COPY['long.pdf']}?page=15").text
    assert "nothing to show: the PDF is truncated" in client.get(COPY["broken.pdf"]).text


def test_evidence_is_lit_on_images_and_marked_in_text(root):
    def drawn(name):
        evidence = extract(read(root.parent / "site" / name, None), Context()).evidence
        with open_workspace(root) as workspace, workspace.database.reading() as connection:
            return templates.get_template("viewer.html").module.viewer(view_of(connection, HASH[name], evidence))

    assert '<g data-field="title"' in drawn("long.pdf")
    assert 'data-label="title">Tides &lt;b&gt; of the Inner Basin</mark>' in drawn("page.html")
