"""A stand-in for a GROBID server that holds its callers to the documented API."""

from email import message_from_bytes

from tests.support.sites import Reply, serving

BUSY = Reply(status=503)
TEI = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xml:space="preserve" xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
  <titleStmt><title level="a" type="main">{title}</title></titleStmt>
  <publicationStmt><publisher/><date type="published" when="2019-05-02">2 May 2019</date></publicationStmt>
  <sourceDesc><biblStruct><analytic>
    <author role="corresp">
      <persName><forename type="first">Maria</forename><forename type="middle">T</forename>
        <surname>Okafor</surname></persName>
      <email>okafor@tidewater.example</email>
      <affiliation key="aff0"><note type="raw_affiliation"><label>1</label> Tidewater University, Norfolk</note>
        <orgName type="institution">Tidewater University</orgName></affiliation>
    </author>
    <author><persName><forename type="first">Daniel</forename><surname>Reyes</surname></persName></author>
    <author><affiliation key="aff1"><orgName>Harbor Survey Bureau</orgName>
      <address><settlement>Salem</settlement></address></affiliation></author>
  </analytic><monogr><title level="j" type="main">Harbor Letters</title><imprint/></monogr>
  <idno type="MD5">0F</idno><idno type="DOI">10.5555/HL.2019.7</idno></biblStruct></sourceDesc>
</fileDesc><profileDesc>
  <textClass><keywords><term>silt</term><term>dredging</term></keywords></textClass>
  <abstract><div><head>Aim</head><p><s>We measure silt.</s><s>It moves.</s></p></div></abstract>
</profileDesc></teiHeader><text><back><div type="references"><listBibl>
  <biblStruct xml:id="b0"><analytic><title level="a" type="main">Shoals in spring</title>
    <author><persName><forename type="first">A</forename><surname>Novak</surname></persName></author>
    <idno type="DOI">10.5555/shoals</idno></analytic>
    <monogr><title level="j">Tide Review</title><imprint><biblScope unit="volume">4</biblScope>
      <biblScope unit="issue">2</biblScope><biblScope unit="page" from="11" to="19"/>
      <date type="published" when="1998"/></imprint></monogr>
    <note type="raw_reference">Novak A (1998) Shoals in spring. Tide Review 4(2):11-19</note></biblStruct>
  <biblStruct xml:id="b1"><monogr><title level="m" type="main">A Manual of Dredging</title>
    <author><persName><surname>Moreau</surname></persName></author><ptr target="https://hsb.example/manual.pdf"/>
    <imprint><publisher>Harbor Survey Bureau</publisher><date type="published" when="2001"/></imprint></monogr>
  </biblStruct>
  <biblStruct xml:id="b2"><monogr><title/><imprint/></monogr></biblStruct>
</listBibl></div></back></text></TEI>"""


def grobid(*replies, received=None):
    """Gives the replies in turn, and the last from then on. `received` gets the fields of each request."""
    waiting = list(replies)

    def answer(handler):
        head = f"Content-Type: {handler.headers['Content-Type']}\r\n\r\n"
        form = message_from_bytes((head + getattr(handler, "posted", "")).encode(errors="surrogateescape"))
        parts = form.get_payload() if form.get_content_type() == "multipart/form-data" else []
        fields = {part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True) for part in parts}
        if not fields.get("input", b"").startswith(b"%PDF"):
            return Reply(status=400)
        if handler.headers["Accept"] != "application/xml":
            return "@misc{-1,\n}"
        if received is not None:
            received.append(fields)
        return waiting.pop(0) if len(waiting) > 1 else waiting[0]

    return serving({"/api/processHeaderDocument": answer, "/api/processFulltextDocument": answer})
