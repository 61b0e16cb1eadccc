"""Office files, e-books and ZIP files, written by hand in the least XML that their programs accept."""

import io
import zipfile
from xml.sax.saxutils import escape

OOXML = "http://schemas.openxmlformats.org"
RELATION = f"{OOXML}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{OOXML}/wordprocessingml/2006/main" xmlns:r="{RELATION}" xmlns:a="{OOXML}/drawingml/2006/main" '
    f'xmlns:p="{OOXML}/presentationml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml" '
    f'xmlns:mc="{OOXML}/markup-compatibility/2006"'
)
PAGE_BREAK = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'
SENTENCE = "The survey crews measured the depth of the channel at each of the forty stations along the lower reach. "
VIDEO = b"\0\0\0\x18ftypmp42" + bytes(200)
_STYLES = (
    '<w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="22"/></w:rPr></w:rPrDefault></w:docDefaults>'
    '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>'
    '<w:style w:type="paragraph" w:styleId="Strong"><w:name w:val="Display"/><w:rPr><w:b/></w:rPr></w:style>'
    '<w:style w:type="paragraph" w:styleId="Cover"><w:name w:val="Cover"/><w:basedOn w:val="Strong"/>'
    '<w:rPr><w:sz w:val="52"/></w:rPr></w:style>'
    '<w:style w:type="paragraph" w:styleId="H1"><w:name w:val="heading 1"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr>'
    '<w:rPr><w:b/><w:sz w:val="32"/></w:rPr></w:style>'
)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return packed.getvalue()


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def para(text="", style="Normal", settings="", more=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{run(text, settings)}{more}</w:p>'


def make_docx(*body, title="", header="", footer=""):
    """The first page has no header or footer."""
    section = (
        '<w:sectPr><w:headerReference w:type="default" r:id="header"/>'
        '<w:footerReference w:type="default" r:id="footer"/>'
        '<w:pgSz w:w="12240" w:h="15840"/><w:titlePg/></w:sectPr>'
    )
    parts = {
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{''.join(body)}{section}</w:body></w:document>",
        "word/_rels/document.xml.rels": _relations(styles="styles.xml", header="header.xml", footer="footer.xml"),
        "word/styles.xml": f"<w:styles {NAMESPACES}>{_STYLES}</w:styles>",
        "word/header.xml": f"<w:hdr {NAMESPACES}>{para(header)}</w:hdr>",
        "word/footer.xml": f"<w:ftr {NAMESPACES}>{para(footer)}{para('Page 2')}</w:ftr>",
    }
    return _package(parts, "wordprocessingml.document", title)


def make_word_report():
    box = f'<w:r><w:pict><v:shape style="width:200pt;height:30pt"><v:textbox><w:txbxContent>{para("HSB-2021-04")}'
    cells = "".join(f"<w:tc>{para(text)}</w:tc>" for text in ("Depth", "9 m"))
    return make_docx(
        para("Harbor Survey Bureau", more=f"{box}</w:txbxContent></v:textbox></v:shape></w:pict></w:r>"),
        para("Silt in the", "Cover"),
        para("Lower Channel", "Cover"),
        para(),
        para("Año “dos” Ω", settings='<w:i/><w:sz w:val="28"/>', more=run(" unseen", "<w:vanish/>")),
        para("March ", more=f'<w:fldSimple w:instr=" DOCPROPERTY Year ">{run("2021")}</w:fldSimple>'),
        PAGE_BREAK,
        para("Introduction", "H1"),
        f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>",
        *(para(f"{number}. {SENTENCE * 6}") for number in range(120)),
        para("The end"),
        title="Silt",
        header="Silt survey of the harbor",
        footer="U.S. Department of Commerce",
    )


def shape(text, placeholder="", top=None, size=None):
    place = (
        ""
        if top is None
        else f'<a:xfrm><a:off x="635000" y="{top * 12700}"/><a:ext cx="7620000" cy="1270000"/></a:xfrm>'
    )
    sized = f' sz="{size * 100}"' if size else ""
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="2" name=""/><p:cNvSpPr/><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr>'
        f"<p:spPr>{place}</p:spPr>"
        f"<p:txBody><a:bodyPr/><a:p><a:r><a:rPr{sized}/><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
    )


def make_pptx(*titles):
    """A title takes its place from the layout and its size from the master. The line below it is drawn first."""

    def holding(root, shapes, more=""):
        return f"<p:{root} {NAMESPACES}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>{more}</p:{root}>"

    title = '<p:ph type="title"/>'
    master = '<p:sldLayoutIdLst><p:sldLayoutId id="2147483649" r:id="slideLayout"/></p:sldLayoutIdLst><p:txStyles>'
    master += '<p:titleStyle><a:lvl1pPr><a:defRPr sz="4000" b="1"/></a:lvl1pPr></p:titleStyle></p:txStyles>'
    slides = {f"slide{n}": f"slides/{n}.xml" for n in range(len(titles))}
    listed = "".join(f'<p:sldId id="{256 + n}" r:id="{name}"/>' for n, name in enumerate(slides))
    parts = {
        "ppt/presentation.xml": f"<p:presentation {NAMESPACES}><p:sldMasterIdLst>"
        '<p:sldMasterId id="2147483648" r:id="slideMaster"/>'
        f'</p:sldMasterIdLst><p:sldIdLst>{listed}</p:sldIdLst><p:sldSz cx="9144000" cy="6858000"/></p:presentation>',
        "ppt/_rels/presentation.xml.rels": _relations(slideMaster="master.xml", **slides),
        "ppt/layout.xml": holding("sldLayout", shape("Click to edit", title, top=100)),
        "ppt/_rels/layout.xml.rels": _relations(slideMaster="master.xml"),
        "ppt/master.xml": holding("sldMaster", shape("Click to edit", title, top=10), master),
        "ppt/_rels/master.xml.rels": _relations(slideLayout="layout.xml"),
    }
    for n, text in enumerate(titles):
        parts[f"ppt/slides/{n}.xml"] = holding(
            "sld", shape("Harbor Survey Bureau", top=300, size=20) + shape(text, title)
        )
        parts[f"ppt/slides/_rels/{n}.xml.rels"] = _relations(slideLayout="../layout.xml")
    return _package(parts, "presentationml.presentation", "Silt")


def make_xlsx(*sheets):
    def row(cells):
        return "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in cells)

    space = f'xmlns="{OOXML}/spreadsheetml/2006/main" xmlns:r="{RELATION}"'
    names = {f"worksheet{n}": f"worksheets/sheet{n}.xml" for n in range(1, len(sheets) + 1)}
    listed = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="{name}"/>' for n, name in enumerate(names, 1))
    parts = {
        "xl/workbook.xml": f"<workbook {space}><sheets>{listed}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relations(**names),
    }
    for target, rows in zip(names.values(), sheets, strict=True):
        data = "".join(f'<row r="{n}">{row(cells)}</row>' for n, cells in enumerate(rows, 1))
        parts[f"xl/{target}"] = f"<worksheet {space}><sheetData>{data}</sheetData></worksheet>"
    return _package(parts, "spreadsheetml.sheet", "Silt")


def make_epub(*chapters, more=None):
    files = {f"c{n}": f"text/chapter%20{n}.xhtml" for n in range(len(chapters))}
    manifest = "".join(f'<item id="{name}" href="{href}"/>' for name, href in reversed(files.items()))
    spine = "".join(f'<itemref idref="{name}"/>' for name in files)
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">'
        "<dc:title>A Guide to Silt</dc:title><dc:creator>Ana Ruiz</dc:creator><dc:creator>Tomas Lindqvist</dc:creator>"
        "<dc:date>2021-03-04</dc:date><dc:publisher>Harbor Survey Bureau</dc:publisher></metadata>"
        f"<manifest>{manifest}</manifest><spine>{spine}</spine></package>"
    )
    container = '<container><rootfiles><rootfile full-path="book/book.opf"/></rootfiles></container>'
    texts = {
        f"book/text/chapter {n}.xhtml": f'<?xml version="1.0"?><html><head><title/></head><body>{body}</body></html>'
        for n, body in enumerate(chapters)
    }
    fixed = {"mimetype": "application/epub+zip", "META-INF/container.xml": container, "book/book.opf": package}
    return zipped(fixed | texts | (more or {}))


def _relations(**targets):
    """Each id is the kind of the relationship, perhaps with a number."""
    each = (
        f'<Relationship Id="{name}" Type="{RELATION}/{name.rstrip("0123456789")}" Target="{target}"/>'
        for name, target in targets.items()
    )
    return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{"".join(each)}</Relationships>'


def _package(parts, kind, title):
    main = next(iter(parts))
    types = (
        f'<Types xmlns="{OOXML}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/>'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/{main}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.{kind}.main+xml"/></Types>'
    )
    core = (
        f'<cp:coreProperties xmlns:cp="{OOXML}/package/2006/metadata/core-properties" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/" '
        f'xmlns:dcterms="http://purl.org/dc/terms/"><dc:title>{title}</dc:title><dc:creator>Ana Muñoz</dc:creator>'
        "<dcterms:created>2021-03-04T10:00:00Z</dcterms:created></cp:coreProperties>"
    )
    core_type = f"{OOXML}/package/2006/relationships/metadata/core-properties"
    described = f'<Relationship Id="core" Type="{core_type}" Target="docProps/core.xml"/></'
    relations = _relations(officeDocument=main).replace("</", described)
    return zipped({"[Content_Types].xml": types, "_rels/.rels": relations, "docProps/core.xml": core} | parts)
