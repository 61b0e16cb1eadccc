"""The first pages of publishers' own files. Every word and name is invented."""

import pytest

from engine.context import Context
from engine.metadata import extract
from engine.reading import read
from tests.support.journals import ABSTRACT, LICENCE, TEXT, columns, typeset

TITLE = "Settling of fine silt in three tidal channels during the spring floods of a northern river"
NAMES = ("Tuomas Ylikoski", "Qiuyue Zhao", "Oyelaran Adeyemi")
ONE, TWO, THREE = NAMES
BYLINE = f"{ONE}^1*^, {TWO}^1,2^ and {THREE}^2^"
GEOLOGY = "Department of Geology, Harbor State University, Port Ellis, USA"
TIDES = "Tide Institute, Norvik, Norway"
ADDRESSES = f"^1^{GEOLOGY}\n^2^{TIDES}"
INTRODUCTION = ("10b|1. Introduction", 5)
PARTS = (("Background", ABSTRACT), ("Results", TEXT), ("Conclusions", TEXT))
RUN_IN = [entry for name, text in PARTS for entry in (f"9|<b>{name}:</b> {text}", 4)]
EDITORS = ("7bi|Edited by:", "7i|Helen K. Marsh,\nUniversity of Norvik, Norway", 4, "7bi|Reviewed by:")
EDITORS += ("7i|Peter Lund,\nHarbor College, USA\nAnna Berg,\nTide Institute, Norway", 4, "7bi|*Correspondence:")
EDITORS += (f"7i|{ONE}\nty@example.org", 12, "7bi|Specialty section:", "7i|This article was submitted to Silt")
HISTORY = "Received: 2 May 2014\nAccepted: 9 June 2014\nPublished: 3 July 2014"

# fmt: off
PAGES = {
    "a larger journal name, and the history beside the abstract": [
        (50, 30, 510, "7c|Silt Res. 12 (2015) 1–5", 14, "8c|Contents lists available at SiltDirect", 10,
         "18c|Estuarine and Coastal Silt Research", 10, "8c|journal homepage: www.example.org/silt", 24,
         "10|Research paper", 4, f"13.5|{TITLE}", 8, f"10.5|{ONE} ^a,*^, {TWO} ^a,b^, {THREE} ^b^", 6,
         f"6.5i|^a^ {GEOLOGY}\n^b^ {TIDES}"),
        (50, 260, 130, "9|a r t i c l e i n f o", 8, f"6.5|Article history:\n{HISTORY}", 6, "6.5|Keywords:\nSilt"),
        (210, 260, 350, "9|a b s t r a c t", 8, f"7.5|{ABSTRACT}", "7.5|© 2015 Silt Press. All rights reserved."),
        *columns(400, *INTRODUCTION),
    ],
    "highlights over the abstract": [
        (50, 60, 510, "14c|Silt Research", 8, "8c|journal homepage: www.example.org/silt", 24, f"13.5|{TITLE}", 8,
         f"10.5|{BYLINE}", 6, f"6.5i|{ADDRESSES}"),
        (50, 210, 150, "9|H I G H L I G H T S", 8, f"7.5|• {TEXT}"),
        (220, 210, 340, "9|G R A P H I C A L A B S T R A C T", 30, "7|Flood\nEbb"),
        (50, 340, 130, "9|A R T I C L E I N F O", 8, f"6.5|Article history:\n{HISTORY}"),
        (220, 340, 340, "9|A B S T R A C T", 8, f"7.5|{ABSTRACT}"),
        *columns(480, *INTRODUCTION),
    ],
    "editors and reviewers in a side bar": [
        (460, 30, 110, "7b|ORIGINAL RESEARCH", "7|published: 3 July 2014\ndoi: 10.9999/silt.2014.00012"),
        (50, 240, 110, "9b|OPEN ACCESS", 8, *EDITORS, 8, f"7i|{HISTORY}"),
        (180, 120, 380, f"21b|{TITLE}", 10, f"9bi|{BYLINE}", 8, f"7i|{ADDRESSES}", 14, f"10|{ABSTRACT}", 8,
         "7b|Keywords: silt, tides", 20, "12b|INTRODUCTION", 8, f"9.5|{TEXT * 3}"),
    ],
    "editors level with an abstract that has no heading": [
        (50, 30, 300, "14b|frontiers in\nCOASTAL SCIENCE"),
        (430, 30, 140, "8b|ORIGINAL RESEARCH ARTICLE", "7|published: 3 July 2014\ndoi: 10.9999/silt.2014.00012"),
        (50, 90, 510, f"17|{TITLE}", 10, f"9bi|{BYLINE}", 6, f"7i|{ADDRESSES}"),
        (50, 195, 130, *EDITORS),
        (200, 195, 360, f"9|{ABSTRACT}", 8, "7b|Keywords: silt, tides"),
        *columns(420, "9b|INTRODUCTION"),
    ],
    "a reviewing editor, and a heading run in": [
        (170, 30, 390, "8|RESEARCH ARTICLE", 40, f"20b|{TITLE}", 6, f"10b|{BYLINE}", 8, f"10|{ADDRESSES}", 30,
         f"9|<b><font size=12>Abstract</font></b> {ABSTRACT}", "8|DOI: 10.9999/silt.00012.001", 24,
         "13b|Introduction", f"9|{TEXT * 3}"),
        (36, 400, 120, "7|*For correspondence: ty@example.org", 6, f"7|{HISTORY}", 6,
         "7|Reviewing editor: Helen K. Marsh, University of Norvik, Norway", 6, f"7|Copyright Ylikoski. {LICENCE}"),
    ],
    "a boxed abstract, and the citation under it": [
        (50, 30, 510, "8|OPEN ACCESS Freely available online", 20, f"20b|{TITLE}", 10,
         f"10b|{ONE}^1.^*, {TWO}^1,2.^, {THREE}^2¤^", 6, f"7|<b>1</b> {GEOLOGY}, <b>2</b> {TIDES}"),
        (62, 180, 486, "10b|Abstract", 5, f"9|<b>Background:</b> {ABSTRACT}", 5,
         f"9|<b>Methodology/Principal Findings:</b> {TEXT}", 5, f"9|<b>Conclusions/Significance:</b> {TEXT}", 14,
         f"7|<b>Citation:</b> Ylikoski T, Zhao Q, Adeyemi O (2010) {TITLE}. Silt ONE 5(3): e12. doi:10.9999/s.12", 4,
         "7|<b>Editor:</b> Helen K. Marsh, University of Norvik, Norway", 4, f"7|<b>Copyright:</b> {LICENCE}"),
        *columns(470, "10b|Introduction"),
    ],
    "a summary, and names in capitals": [
        (50, 30, 510, "8i|Silt Ecology (2008) 17, 120–131 doi: 10.9999/j.2008.12.x", 40, f"18b|{TITLE}", 14,
         f"9|{ONE.upper()},* {TWO.upper()}† and {THREE.upper()}*", f"8i|*{GEOLOGY}, †{TIDES}"),
        (150, 190, 410, "10b|Summary", 6, f"9|<b>1.</b> {ABSTRACT}", f"9|<b>2.</b> {TEXT}", 6, "9|Key-words: silt"),
        *columns(400, "10b|Introduction"),
    ],
    "a summary in a column, beside the text": [
        (50, 30, 510, "8|Silt Microbiology (2008) 17(2), 120–131 doi: 10.9999/j.2008.12.x", 40, f"18b|{TITLE}"),
        (50, 170, 245, f"9b|{BYLINE}", f"9i|{ADDRESSES}", 16, "9b|Summary", 6, f"9b|{ABSTRACT}", 16,
         "9b|Introduction", 6, f"9.5|{TEXT}"),
        (315, 170, 245, f"9.5|{TEXT * 5}"),
    ],
    "bars between names and in headings": [
        (50, 25, 510, "7|Received: 2 May 2018 | Accepted: 9 June 2018\nDOI: 10.9999/silt.12", 14,
         "10b|O R I G I N A L A R T I C L E", 20, f"18b|{TITLE}", 14, f"12b|{ONE}^1^ | {TWO}^1,2^ | {THREE}^2^"),
        (50, 200, 150, f"7|{ADDRESSES}", 8, "7b|Correspondence", f"7|{ONE}, {GEOLOGY}.\nEmail: ty@example.org"),
        (220, 200, 340, f"9|{ABSTRACT}", 10, "7b|K E Y W O R D S", "8|silt, tides"),
        *columns(400, "10b|1 | INTRODUCTION", 8),
    ],
    "a bold first paragraph in one column": [
        (50, 30, 510, "34|LETTER", "7|doi:10.9999/silt00012", 24, f"22b|{TITLE}", 6,
         f"9|{ONE}^1^, {TWO}^1,2^ & {THREE}^2^"),
        (50, 200, 245, f"9.5b|{ABSTRACT}", f"9.5|{TEXT * 3}"),
        (315, 200, 245, f"9.5|{TEXT * 5}"),
        (50, 720, 510, f"6|^1^{GEOLOGY}. ^2^{TIDES}."),
    ],
    "a spaced masthead, a badge and dates in the margin": [
        (150, 20, 410, "9|www.example.org/reports", 10, "36|SILT REPORTS"),
        (95, 150, 50, "13b|OPEN", 70),
        (40, 240, 100, f"8|{HISTORY}"),
        (155, 145, 400, f"24b|{TITLE}", 8, f"10b|{ONE}^1^, {TWO}^1,2^ & {THREE}^2^", 12, f"9b|{ABSTRACT}", 20,
         f"9.5|{TEXT * 4}", 20, f"8|^1^{GEOLOGY}. ^2^{TIDES}. Correspondence should be addressed to T.Y."),
    ],
    "subject areas in the margin": [
        (40, 130, 100, "12b|OPEN", 10, "8|SUBJECT AREAS:", "7|COASTAL GEOLOGY\nOCEAN SCIENCES", 20,
         "8|Received\n2 May 2013", 5, "8|Accepted\n9 June 2013", 20, "8|Correspondence and requests to T.Y."),
        (160, 125, 400, f"21|{TITLE}", 6, f"10|{ONE}^1^, {TWO}^1,2^ & {THREE}^2^", 14, f"8|{ADDRESSES}", 14,
         f"9.5b|{ABSTRACT}", 20, f"9.5|{TEXT * 4}"),
    ],
    "a type and a badge under a larger journal name": [
        (55, 30, 380, "22b|Silt and Tidal Disorders"), (480, 40, 90, "12|SiltMed Central"),
        (480, 85, 80, "10bi|Open Access"),
        (55, 85, 420, "12|Research article", f"16b|{TITLE}", f"13|{ONE}*^1^, {TWO}^1,2^ and {THREE}^2^", 16,
         f"8|Address: ^1^{GEOLOGY} and ^2^{TIDES}", 4,
         f"8|Email: {ONE}* - ty@example.org; {TWO} - qz@example.org; {THREE} - oa@example.org",
         "8|* Corresponding author", 16, "8|Published: 3 July 2005", "8|Silt Disord 2005, 6:12 doi:10.9999/12", 4,
         f"8|© 2005 Ylikoski et al; licensee SiltMed Central Ltd.\n{LICENCE}"),
        (100, 340, 410, "10b|Abstract", *RUN_IN),
        *columns(580, "10b|Background"),
    ],
    "headings over the parts of an abstract": [
        (55, 30, 500, "8|Available online http://example.org/content/9/4/R12", 20, "12b|Research", f"15b|{TITLE}",
         f"12|{BYLINE}", 14, f"8|{ADDRESSES}", 8, f"8|Corresponding author: {ONE}, ty@example.org", 8,
         f"8|{LICENCE}", 14, "10b|Abstract"),
        (55, 270, 240, f"9|<b>Introduction</b> {ABSTRACT}", 8, f"9|<b>Methods</b> {TEXT}"),
        (315, 270, 240, f"9|<b>Results</b> {TEXT}", 8, f"9|<b>Conclusion</b> {TEXT}"),
        *columns(480, "10b|Introduction"),
    ],
    "the citation and an academic editor in a side bar": [
        (70, 40, 200, "20bi|sediments"), (36, 95, 520, "10i|Article", f"18b|{TITLE}", 10,
         f"10b|{ONE} ^1,^*, {TWO} ^1,2^ and {THREE} ^2^"),
        (166, 200, 390, f"8|^1^ {GEOLOGY}; ty@example.org\n^2^ {TIDES}\n* Correspondence: ty@example.org", 14,
         f"9|<b>Abstract:</b> {ABSTRACT}", 10, "9|<b>Keywords:</b> silt; tides", 24, *INTRODUCTION, f"10|{TEXT * 3}"),
        (36, 300, 115, f"7|<b>Citation:</b> Ylikoski, T.; Zhao, Q.; Adeyemi, O. {TITLE}. Sediments 2021, 9, 12.", 8,
         "7|Academic Editors: Helen K. Marsh and Peter Lund", 8, f"7|{HISTORY}"),
    ],
    "an abstract with no heading after the licence": [
        (50, 40, 300, "8|Harbor Publishing Corporation\nJournal of Silt\nVolume 2012, Article ID 120034, 6 pages"),
        (50, 130, 510, "16bi|Research Article", f"18b|{TITLE}"),
        (100, 220, 460, f"11b|{ONE},^1^ {TWO},^1,2^ and {THREE}^2^", 8, f"9i|{ADDRESSES}", 8,
         f"9|Correspondence should be addressed to {ONE}, ty@example.org", 8, "9|Received 2 May 2012", 8,
         "9|Academic Editor: Helen K. Marsh", 8, f"9|Copyright © 2012 {ONE} et al. {LICENCE}", 8, f"9|{ABSTRACT}"),
        *columns(500, *INTRODUCTION),
    ],
    "how to cite in a side bar, level with the byline": [
        (40, 40, 130, "16b|PROCEEDINGS B", 8, "9|silt.example.org", 40, "16|Research", 10,
         f"8|<b>Cite this article:</b> Ylikoski T, Zhao Q, Adeyemi O. 2014 {TITLE}. Proc. Silt B 281: 12.", 20,
         f"8|{HISTORY}", 20, "8b|Subject Areas:", "8|geology, ecology", 20, "8b|Author for correspondence:",
         f"8|{ONE}\ne-mail: ty@example.org"),
        (215, 50, 345, f"20|{TITLE}", 14, f"12|{BYLINE}", 8, f"8|{ADDRESSES}", 4, "8|TY, 0000-0000-0000-0000", 12,
         f"9|{ABSTRACT}", 30, "14|1. Introduction", f"9|{TEXT * 3}"),
    ],
    "a subject over the title, and a heading in one column": [
        (50, 30, 300, "18bi|SILTINFORMATICS APPLICATIONS NOTE"),
        (420, 30, 150, "8i|Vol. 25 no. 1 2009, pages 139–140\ndoi:10.9999/silt/012"),
        (50, 85, 510, "12i|Sediment analysis", 4, f"15b|{TITLE}", 4, f"12|{BYLINE}", 2, f"9|{ADDRESSES}", 4,
         "8|Received on May 2, 2008; accepted on June 9, 2008", 2, "8|Associate Editor: Helen Marsh"),
        (50, 240, 245, "9b|ABSTRACT", f"8|<b>Motivation:</b> {ABSTRACT}", f"8|<b>Results:</b> {TEXT}",
         "8|<b>Contact:</b> ty@example.org", 14, "10b|1 INTRODUCTION", f"9|{TEXT}"),
        (315, 240, 245, f"9|{TEXT * 4}"),
    ],
    "degrees, and an abstract in parts with no heading": [
        (50, 50, 510, "10b|Original Investigation", 6, f"18b|{TITLE}", 10,
         f"9|{ONE}, MD, PhD, FESC; {TWO}, BPharm(Hons), MClinEpi, GradDipEd; {THREE}, MB BCh, MSCE, FRCPath", 24,
         f"9|<b>IMPORTANCE</b> {ABSTRACT}", 8, f"9|<b>RESULTS</b> {TEXT}", 8,
         f"9|<b>CONCLUSIONS AND RELEVANCE</b> {TEXT}", 12, "7|Silt Med. 2015;12(3):1-9. doi:10.9999/silt.2015.12"),
        (400, 600, 160, f"7|<b>Author Affiliations:</b> {GEOLOGY}", 6, f"7|Corresponding Author: {ONE}, MD"),
    ],
    "a double-spaced preprint": [
        (72, 70, 470, f"12bd|{TITLE}"),
        (108, 125, 430, f"12d|{ONE},^1^ {TWO},^1^ and {THREE}^2^", f"12id|^1)^{GEOLOGY}\n^2)^{TIDES}", 10,
         f"12d|{ABSTRACT}"),
    ],
    "a manuscript with its abstract overleaf": [
        (72, 90, 470, f"12bd|{TITLE}", 24, f"12d|{BYLINE}", 24, f"12d|{ADDRESSES}", 24,
         f"12d|*Corresponding author: {ONE}\nE-mail: ty@example.org", 24, "12d|Running title: Silt in tidal channels"),
        None,
        (72, 72, 470, "12bd|Abstract", f"12d|{ABSTRACT}", 24, "12d|Keywords: silt, tides"),
    ],
    "each name with its body, in capitals": [
        (46, 80, 400, f"14b|{TITLE}", 8, f"9|{ONE.upper()}, {GEOLOGY}, and the Coastal Program of the Northern Region",
         f"9|{TWO.upper()} and {THREE.upper()}, {TIDES}", 8, f"9|{ABSTRACT}", 6,
         "9|Additional Key Words and Phrases: silt, tides", 14, "10b|1 INTRODUCTION", f"10|{TEXT * 3}"),
    ],
    "a meeting paper with posts in its footnotes": [
        (72, 20, 470, "7|45th Tidal Sciences Meeting and Exhibit\n8 - 11 January 2007, Port Ellis"),
        (470, 20, 100, "12b|TIDE 2007-1234"),
        (72, 90, 470, f"18bc|{TITLE}", 16, f"10c|{ONE}^*^ and {TWO}^†^", "10ic|Tide Research Center, Norvik, VA 23000",
         8, "10c|and", 8, f"10c|{THREE}^‡^", "10ic|Norvik Marine, Santa Clara, CA, 95000"),
        (108, 250, 398, f"10b|{ABSTRACT}"),
        (72, 350, 470, "11bc|Nomenclature", "10|d = depth of the channel\nu = speed of the tide", 12,
         "11bc|I. Introduction", f"10|{TEXT * 3}", 100, "9|^*^ Research Engineer, Silt Branch, Senior Member."),
    ],
    "a byline over the title": [
        (50, 30, 510, "8|Silt Biol (2004) 12: 120–131\nDOI 10.9999/s00012-004-0012-1", 10, "10b|ORIGINAL PAPER", 24,
         f"10b|{ONE} · {TWO}\n{THREE}", 12, f"17b|{TITLE}", 50,
         "8|Received: 2 May 2003 / Accepted: 9 June 2003 / Published online: 3 July 2003\n© Harbor-Verlag 2003"),
        (50, 270, 245, f"9.5|<b>Abstract</b> {ABSTRACT}", 10, "9.5|<b>Keywords</b> Silt · Tides", 200,
         f"8|T. Ylikoski · Q. Zhao\n{GEOLOGY}\nE-mail: ty@example.org", 6, f"8|O. Adeyemi\n{TIDES}"),
        (315, 270, 245, "10b|Introduction", 8, f"9.5|{TEXT * 4}"),
    ],
    "authors in a column beside the abstract": [
        (50, 30, 510, "8|Journal of Silt 12 (2015) 1–5, doi:10.9999/silt.12", 40, f"20b|{TITLE}"),
        (50, 160, 150, f"11b|{ONE}", f"8|{GEOLOGY}", 10, f"11b|{TWO}", f"8|{TIDES}", 10, f"11b|{THREE}", f"8|{TIDES}"),
        (220, 160, 340, f"9i|{ABSTRACT}", 8, "9i|Keywords: silt, tides"),
        *columns(380, *INTRODUCTION),
    ],
    "a byline under the abstract": [
        (50, 40, 510, "8|Journal of Silt 12 (2015) 1–5, doi:10.9999/silt.12", 30, f"20b|{TITLE}", 16, "10b|Abstract",
         f"9|{ABSTRACT}", 8, "9|Keywords: silt, tides", 16, f"11b|{BYLINE}", 4, f"8|{ADDRESSES}"),
        *columns(380, *INTRODUCTION),
    ],
}
# fmt: on


def described(folder, frames):
    """`None` parts two pages."""
    pages = [frames[: frames.index(None)], frames[frames.index(None) + 1 :]] if None in frames else [frames]
    (path := folder / "paper.pdf").write_bytes(typeset(*pages))
    return extract(read(path, None), Context())


@pytest.mark.parametrize("frames", PAGES.values(), ids=PAGES)
def test_first_pages(tmp_path, frames):
    found = described(tmp_path, frames)
    assert (found.title, found.subtitle, found.authors) == (TITLE, None, NAMES)
    assert 0 <= (found.abstract or "").find(ABSTRACT) < 15


def test_sixty_authors_and_their_addresses_push_the_abstract_overleaf(tmp_path):
    given = ("Tuomas", "Qiuyue", "Maria T.", "Oyelaran", "Jean-Luc", "Nkechi A. B.")
    family = ("Ylikoski", "Zhao", "van der Molen", "O'Dwyer", "Reyes-Lund", "Field", "Li", "McLean", "Müller", "Ng")
    names = tuple(f"{first} {last}" for last in family for first in given)
    byline = ", ".join(f"{name}^{at % 30 + 1},{at % 7 + 31}^" for at, name in enumerate(names))
    addresses = ", ".join(f"<b>{at}</b> {GEOLOGY}" for at in range(1, 38))
    first = (200, 60, 370, "9|RESEARCH ARTICLE", f"18|{TITLE}", 10, f"9b|{byline}", 10, f"8|{addresses}")
    side = (36, 330, 140, "8|OPEN ACCESS", 8, "8|Editor: Helen K. Marsh, University of Norvik", 8, f"8|{HISTORY}")
    found = described(tmp_path, [first, side, None, (200, 70, 370, "12b|Abstract", 4, f"10|{ABSTRACT}")])
    assert (found.title, found.authors, found.abstract) == (TITLE, names, ABSTRACT)
