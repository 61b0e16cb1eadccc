from engine.reading.document import Document, Line, Page
from grouping.assembly import assemble
from grouping.model import Member, Reference
from grouping.rules.ruleset import load_grouping_rules
from grouping.sketches import sketch_of
from grouping.traits import Traits


def file(name, about="silt", scope="in", form=None, **more):
    text = " ".join(f"{about}{number}" for number in range(80))
    sketch = sketch_of(Document("text", (Page(1, (Line(text),)),)))
    traits = Traits(unread=more.pop("unread", False), zipped=name.endswith(".zip"))
    url = f"https://hsb.example/{name}"
    return Member(url, url, name, form or name.rpartition(".")[2], scope, traits, sketch=sketch, **more)


def groups(*members, links=()):
    found = assemble(members, lambda _: [Reference(member.key, text) for member, text in links], load_grouping_rules())
    return sorted([f"{each.member.sha256} {each.role}" for each in group.files] for group in found)


def test_the_pdf_heads_its_other_formats():
    zipped = file("a.zip", form="pdf")
    assert groups(file("a.doc"), zipped, file("a.pdf")) == [["a.pdf head", "a.doc format", "a.zip format"]]


def test_a_name_alone_or_a_text_alone_is_not_enough():
    assert len(groups(file("a.pdf"), file("a.docx", "sand"))) == 2
    assert len(groups(file("a.pdf", title="Silt", year=2020), file("b.docx", title="Silt", year=2021))) == 2
    assert len(groups(file("a.pdf", title="Silt"), file("b.pdf", title="Silt"))) == 2
    assert len(groups(file("pdf/a.pdf", title="Silt"), file("word/b.docx", title="SILT"))) == 1


def test_a_marked_copy_holds_back_the_other():
    assert groups(file("a.pdf"), file("a.docx", scope="special")) == []


def test_chapters_in_two_formats_are_one_manual():
    chapters = [(file(f"m-ch{n}.{form}", f"c{n}", "part"), f"Chapter {n}") for n in (1, 2) for form in ("pdf", "doc")]
    assert groups(file("m.html", scope="out"), *(member for member, _ in chapters), links=chapters) == [
        ["m.html head", "m-ch1.pdf part", "m-ch2.pdf part", "m-ch1.doc part", "m-ch2.doc part"]
    ]


def test_a_video_that_borrows_a_pages_title_is_not_that_page():
    video = file("tour.mp4", form="video", unread=True, title="Silt")
    assert len(groups(file("silt.html", title="Silt"), video, links=[(video, "Watch")])) == 2
