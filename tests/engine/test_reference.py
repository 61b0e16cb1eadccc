"""What the shipped reference knows, how a catalog is sampled, and which files are refused."""

import io
import zipfile
from contextlib import suppress
from random import Random

import numpy as np
import pytest

from engine.arrays import write_arrays
from engine.errors import FaultyFile
from engine.metadata.validation import KINDS, load_reference
from engine.metadata.validation.sample import draw_sample
from engine.metadata.validation.storing import FORMAT_VERSION, SHIPPED, save_reference

REFERENCE = load_reference(None)


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("title", "Effects of dredging on the growth of"),
        ("person", "Odile R. Quillon and James Marsk"),
        ("body", "Office of Harbor Research"),
        ("series", "Technical Note 1187"),
        ("number", "HSB/600/R-21/004"),
        ("date", "September 2019"),
        ("place", "Portland, ME 04101"),
        ("note", "Prepared in cooperation with the"),
        ("prose", "this report describes how the samples were taken and what they can be"),
    ],
)
def test_likeness_tells_the_kind_of_a_line_in_any_case(kind, line):
    chances = REFERENCE.likeness(line)
    assert max(chances, key=chances.get) == kind
    assert (tuple(chances), sum(chances.values())) == (KINDS, pytest.approx(1))
    assert REFERENCE.likeness(line.upper()) == chances


def test_a_title_neither_starts_nor_ends_in_the_middle_of_a_phrase():
    assert min(REFERENCE.title_edges("Evaluation of harbor sediments")) > 0.8
    assert max(REFERENCE.title_edges("AND THE SEDIMENTS OF THE")) < 0.1


def test_a_title_s_lines_join_and_its_neighbours_do_not():
    assert REFERENCE.joins("EFFECTS OF DREDGING ON THE", "GROWTH OF EELGRASS") > 0.9
    assert REFERENCE.joins("Effects of Dredging", "on the Growth of Eelgrass") > 0.8
    for below in ("Odile R. Quillon", "September 2019", "U.S. Department of Commerce"):
        assert REFERENCE.joins("Effects of Dredging on Coastal Wetlands", below) < 0.2


def test_a_sample_is_bounded_and_does_not_depend_on_order():
    examples = [("title", f"{word} {'fog' * (number % 50)} {number}") for number in range(200) for word in ("a", "A")]
    sample = draw_sample(examples, most=10)
    assert len(sample["title"]) == 10
    assert all(title.startswith("a") for title in sample["title"])
    assert draw_sample(reversed(examples), most=10) == sample


def test_the_shipped_file_is_small_and_survives_saving(tmp_path):
    assert SHIPPED.stat().st_size < 2_000_000
    with (tmp_path / "again.npz").open("wb") as out:
        save_reference(REFERENCE, out)
    with np.load(SHIPPED, allow_pickle=False) as first, np.load(tmp_path / "again.npz", allow_pickle=False) as again:
        assert first.files == again.files
        assert all(np.array_equal(first[name], again[name]) for name in first.files)


def changed(version=FORMAT_VERSION, what="reference", **replaced):
    out = io.BytesIO()
    with np.load(SHIPPED) as shipped:
        kept = {name: shipped[name] for name in shipped.files if not name.startswith("govharvest")}
    write_arrays(out, what, version, kept | replaced)
    return out.getvalue()


def zipped(content):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("array.npy", content)
    return out.getvalue()


def array_file(array):
    out = io.BytesIO()
    np.save(out, array)
    return out.getvalue()


FAULTY = {
    "empty": (lambda: b"", "is damaged"),
    "cut off": (lambda: SHIPPED.read_bytes()[:500_000], "is damaged"),
    "pickle": (lambda: zipped(array_file(np.array([{}], object))), "is damaged"),
    "boastful": (lambda: zipped(array_file(np.zeros(9)).replace(b"(9,), }     ", b"(999999,), }")), "is damaged"),
    "foreign": (lambda: zipped(array_file(np.zeros(3))), "not a govharvest reference file"),
    "bomb": (lambda: zipped(bytes(50_000_001)), "more than the limit"),
    "newer": (lambda: changed(FORMAT_VERSION + 1), f"has format {FORMAT_VERSION + 1}"),
    "wrong size": (lambda: changed(line_weights=np.zeros((3, 9), np.int8)), "'line_weights' has the wrong size"),
    "wrong type": (lambda: changed(dictionary=np.zeros(3)), "'dictionary' is missing or of the wrong type"),
}


@pytest.mark.parametrize("fault", FAULTY)
def test_a_faulty_file_is_refused(tmp_path, fault):
    content, cause = FAULTY[fault]
    (tmp_path / "reference.npz").write_bytes(content())
    with pytest.raises(FaultyFile, match=rf"reference\.npz: .*{cause}.*catalog reference"):
        load_reference(tmp_path / "reference.npz")


def test_no_damage_to_the_archive_s_directory_gives_another_error(tmp_path):
    random, refused = Random(1), 30
    for _ in range(30):
        data = bytearray(SHIPPED.read_bytes())
        for _ in range(4):
            data[-random.randrange(1, 1200)] = random.randrange(256)
        (tmp_path / "reference.npz").write_bytes(data)
        with suppress(FaultyFile):
            load_reference(tmp_path / "reference.npz")
            refused -= 1
    assert refused > 15
