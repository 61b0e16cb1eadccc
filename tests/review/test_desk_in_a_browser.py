"""A cataloguer's sitting in a real Chromium."""

import pymarc
from playwright.sync_api import expect

from catalog_match.entry import DRAFT_NOTE
from engine.entities.model import Reference
from tests.support.desk import browsing, serious_violations, served
from tests.support.extracted import store_loose

expect.set_options(timeout=30_000)


def press(page, *keys):
    """The last key leads to another page."""
    for key in keys[:-1]:
        page.keyboard.press(key)
    with page.expect_navigation():
        page.keyboard.press(keys[-1])


def tab_to(page, name):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent.trim()") == name:
            return
    raise AssertionError(f"Tab never reaches {name}")


def review_by_keyboard(page):
    heading, notices = page.locator("h1"), page.locator("#notices")
    tab_to(page, "Start reviewing")
    press(page, "Enter")
    expect(heading).to_have_text("Channel Depths of the Principal Harbors")
    expect(page.locator("tr.differs").first).to_contain_text("HSB-TR-2020-01")
    page.wait_for_function("() => document.querySelector('.viewer-page img').naturalWidth > 0")

    page.keyboard.press("e")
    expect(page.locator("[data-field=title].lit")).to_be_visible()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("Channel depths of the chief harbors")
    page.keyboard.press("Tab")
    for key in ("Escape", "v", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("textbox", name="Subtitle")).to_have_value("HSB-TR-2025-01")
    page.keyboard.press("ControlOrMeta+z")
    expect(page.get_by_role("textbox", name="Subtitle")).to_have_value("")
    press(page, "Escape", "a")
    expect(notices).to_contain_text("Accepted; corrected title")
    expect(heading).to_have_text("Condition of Breakwaters on the North Coast")

    page.keyboard.press("r")
    expect(page.get_by_role("button", name="Not a publication")).to_be_focused()
    assert serious_violations(page) == []
    press(page, "3")
    expect(notices).to_contain_text("Rejected (a duplicate of another entry)")
    press(page, "u")
    expect(notices).to_contain_text("Undone")
    expect(heading).to_have_text("Condition of Breakwaters on the North Coast")
    press(page, "s")
    expect(heading).to_have_text("Field Manual for Small-Boat Surveys")
    press(page, "c")
    expect(notices).to_contain_text("Marked catalogued")
    press(page, "q")


def select_with_the_pointer(page):
    page.get_by_role("link", name="Recovery of Eelgrass").click()
    authors = page.get_by_role("textbox", name="Authors")
    authors.fill("")
    box = page.locator("text[data-line]", has_text="By Eve Instance").bounding_box()
    page.mouse.move(box["x"] + 1, middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 1, middle)
    page.mouse.up()
    expect(authors).to_have_value("Eve Instance; Cora M. Specimen")
    page.get_by_role("link", name="Queue", exact=True).click()


def merge_two(page):
    for box in page.get_by_role("checkbox", name="Safe Loads for Storm Moorings").all():
        box.check()
    page.get_by_role("button", name="Merge").click()
    expect(page.locator("#notices")).to_contain_text("They are merged.")
    expect(page.get_by_role("region", name="Parts")).to_contain_text("2 files")
    assert serious_violations(page) == []


def split_with_a_field_unsaved(page):
    page.get_by_role("textbox", name="Subtitle").fill("Not yet saved")
    page.once("dialog", lambda warning: warning.accept())
    page.get_by_role("region", name="Parts").get_by_role("checkbox").last.check()
    page.locator("button[value=apart]").click()
    expect(page.locator("#notices")).to_contain_text("The files are split off.")
    expect(page.get_by_role("textbox", name="Subtitle")).to_have_value("Not yet saved")
    page.get_by_role("textbox", name="Subtitle").fill("")


def download_a_batch(page):
    page.get_by_role("link", name="Batches").click()
    page.get_by_label("Name").fill("First week")
    page.get_by_role("button", name="Make the batch").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").first.click()
    return list(pymarc.MARCReader(download.value.path().read_bytes()))


def test_a_candidate_goes_from_the_queue_into_a_batch_with_its_correction(harbor):
    with served(harbor.govharvest.workspace) as client, browsing() as page:
        page.goto(f"{client.url}/queue?sort=title")
        assert serious_violations(page) == []
        review_by_keyboard(page)
        select_with_the_pointer(page)
        expect(page.locator("h1")).to_have_text("Queue")
        merge_two(page)
        split_with_a_field_unsaved(page)
        page.get_by_role("link", name="Decisions").click()
        expect(page.get_by_role("row", name="Condition of Breakwaters")).to_have_count(2)
        assert serious_violations(page) == []
        (record,) = download_a_batch(page)
        cited = Reference("Salt in wells. GAO-16-991.", title="Salt in wells", page=2)
        store_loose(harbor.govharvest.workspace, "wells.pdf", references=[cited])
        for address in ("/leads", "/search?q=salt"):
            page.goto(client.url + address)
            expect(page.get_by_role("article")).to_contain_text("Salt in wells")
            assert serious_violations(page) == []
    assert (record["001"].data, record.title) == (harbor["depths.pdf"], "Channel depths of the chief harbors /")
    assert DRAFT_NOTE not in str(record)
    states = {name: line["review"] for name, line in harbor.govharvest.export().items()}
    assert (states["breakwaters.pdf"], states["cover.pdf"]) == ("unreviewed", "catalogued")
