"""Each kind of document, documents that only resemble a kind, and the settings for disputed kinds."""

import re

import pytest

from scope_rules.loading import SHIPPED
from tests.scope_rules.test_shipped_examples import outsider, page, paper

TIMES = [f"{hour}:30 Talk on silt" for hour in range(8, 15)]
MEMO = ("TO: Port staff", "FROM: The Director", "SUBJECT: Silt")
OUTLINE = ("1. Purpose. To dredge.", "2. Applicability. All ports.", "3. Responsibilities. The pilots.")
CONTENTS = ("Table of Contents", "Introduction 1")
BLANKS = ("Name: ______________", "Please print.", "Signature: ______________")
CHAPTERS = [(f"Chapter {number}", f"{number}.html") for number in (1, 2, 3)]
TABLES = ["Table 1. Cargo, seasonally adjusted, rose 2.5 percent", *["Coal 1,204 1,377 1,412 1,508 1,611"] * 16]
SLIDE = ["Silt in the basin", "What we found"]
NEWS = "https://harbor.example/news/press-releases/silt"

KINDS = {
    ("in", "report"): [
        paper("Silt in the Lower Basin", "Final Report"),
        paper("Informe sobre el dragado"),
        paper("Silt", pages=30).numbered(),
    ],
    ("in", "guide"): [paper("Mooring Handbook"), paper("Guía del navegante")],
    ("in", "activity book"): [
        paper("Harbor Coloring Book", body=SLIDE, pages=16, wide=True),
        paper("Libro de actividades", *BLANKS),
    ],
    ("in", "plan"): [paper("Harbor Strategy"), paper("Plan de dragado")],
    ("in", "fact sheet"): [
        paper("Silt: What You Need to Know"),
        paper("El cieno", "Hoja informativa"),
        page("Silt", "Fact Sheet"),
        page("El cieno").at("https://harbor.example/hojas-informativas/cieno"),
        page("Silt", meta={"og:url": "https://harbor.example/factsheets/silt/index.html"}),
        page("Silt").having(breadcrumbs=("Home", "Fact Sheets", "Silt")),
    ],
    ("in", "directive"): [
        paper("Dredging", *OUTLINE),
        paper("Dredging", "HSB Order 4100.2"),
        paper("Dragado", "1. PROPÓSITO", "2. ALCANCE", "3. POLÍTICA"),
        paper("Open Ports", "MEMORANDUM FOR THE HEADS OF EXECUTIVE DEPARTMENTS AND AGENCIES"),
        page("Dredging", *OUTLINE),
    ],
    ("in", "newsletter"): [
        paper("Harbor Lights", "In This Issue"),
        paper("Boletín del puerto"),
        page("Harbor Newsletter, May 2021"),
    ],
    ("in", "bulletin"): [paper("Safety Alert: Thin Ice"), paper("Alerta de salud"), page("Health Advisory: Red Tide")],
    ("in", "statistical release"): [paper("Cargo in May", "News Release", *TABLES, pages=6)],
    ("in", "numbered testimony"): [
        paper("Ports", "Testimony", "Before the Subcommittee on Ports", pages=14).numbered()
    ],
    ("in", "draft"): [
        paper("Draft Dredging Guidance", "Send comments by May 4."),
        paper("Borrador del plan de dragado", "Se aceptan comentarios públicos."),
    ],
    ("in", "poster"): [paper("Life Jacket Poster", pages=1), paper("Cartel de seguridad", pages=1)],
    ("in", "map"): [
        paper("Ellery Sound", "Scale 1:24,000", "Contour interval 10 feet", pages=1),
        paper("Mapa del puerto"),
    ],
    ("in", "directory"): [paper("Directory of Ports"), paper("Directorio de puertos")],
    ("in", "questions and answers"): [paper("Silt: Questions and Answers"), paper("Preguntas frecuentes")],
    ("in", "leaflet"): [paper("Silt")],
    ("in", "monograph"): [paper("Silt", pages=30)],
    ("in", "paper"): [page("Silt", "Abstract", paragraphs=40, last=["References"])],
    ("in", "web publication"): [
        page("Guía del navegante"),
        page("Open Ports Strategy", paragraphs=40),
        page("Silt", "Suggested citation: Ruiz (2021).", paragraphs=40),
        page("Silt").at("https://harbor.example/publications/silt"),
        page("Silt").at("https://harbor.example/data-briefs/7.htm"),
        page("Silt", last=["HSB Publication No. 21-4410"]),
        page("Silt", links=[("Download a copy of this brochure", "silt.pdf")]),
        page("Silt", "This booklet explains silt.", paragraphs=24),
        page("Pilots' Manual", paragraphs=1, links=CHAPTERS).having(link_density=0.7),
    ],
    ("part", "page of a web book"): [
        page("3.2 Tides"),
        page("Tides", links=[("Next", "b.html"), ("Contents", "index.html")]),
        page("Tides").having(breadcrumbs=("Home", "Pilots' Handbook", "Tides")),
    ],
    ("part", "chapter"): [page("Chapter 3: Tides"), paper("SECTION 4. TIDAL RANGES")],
    ("part", "front or back matter"): [paper("Glossary of Terms"), paper("Glosario")],
    ("out", "abstract"): [paper("Silt in the Basin", "Abstract", pages=1), paper("Resumen de ponencia", pages=1)],
    ("out", "agenda"): [paper("Silt Workshop", *TIMES), paper("Orden del día")],
    ("out", "agreement"): [paper("Memorandum of Agreement", *OUTLINE), paper("Memorando de entendimiento")],
    ("out", "biography"): [paper("Ana Ruiz", "Biographical Sketch"), paper("Hoja de vida")],
    ("out", "case paper"): [
        paper("United States District Court", "Plaintiff,"),
        paper("In the Matter of Ellery Docks"),
    ],
    ("out", "charter"): [paper("Pilotage Advisory Committee Charter"), paper("Estatutos del consejo")],
    ("out", "comments"): [paper("Responsiveness Summary"), paper("Respuesta a los comentarios")],
    ("out", "Congressional Record"): [outsider("CONGRESSIONAL RECORD — SENATE")],
    ("out", "consent form"): [paper("Consent for Access to Property"), paper("Consentimiento para participar")],
    ("out", "contact list"): [paper("Regional Contacts"), paper("Lista de participantes")],
    ("out", "dataset"): [page("Depths", links=[("Table", f"{year}.csv") for year in range(2019, 2022)])],
    ("out", "delegation"): [
        paper("Delegation of Authority", "I delegate this."),
        paper("Delegación de autoridad", "Delego esta facultad."),
    ],
    ("out", "disclaimer"): [page("Disclaimer"), paper("Descargo de responsabilidad")],
    ("out", "docket"): [paper("Exhibits", "Docket No. 21-104"), paper("Pruebas", "Expediente núm. 21")],
    ("out", "e-mail"): [outsider("From: Ana Ruiz", "Sent: Monday", "To: Port staff")],
    ("out", "enclosure"): [paper("Enclosure 2")],
    ("out", "Federal Register document"): [
        paper("Puertos", "AGENCIA: Oficina.", "ACCIÓN: Regla.", "RESUMEN: Dragado.")
    ],
    ("out", "form"): [
        paper("Mooring", *BLANKS),
        paper("Formulario de amarre"),
        paper("Mooring").having(form_fields=30),
    ],
    ("out", "form instructions"): [paper("Instructions for Form 12"), paper("Instrucciones para el Formulario 12")],
    ("out", "form letter"): [paper("Renewal", "Dear [Name]:"), paper("Renovación", "Estimado [nombre]:")],
    ("out", "fragment"): [paper("Pages from the Harbor Register"), paper("Páginas extraídas")],
    ("out", "funding notice"): [
        paper("Request for Applications", *CONTENTS, pages=40),
        paper("Solicitud de propuestas"),
    ],
    ("out", "internal summary"): [
        paper("Talking Points"),
        paper("Silt", "Title: Silt", "Action: Approve", "Summary: Dredge", "Status: Open"),
        paper("Hoja de trámite"),
    ],
    ("out", "job notice"): [
        paper("Internship Opportunity"),
        paper("Piloto", "Salario", "Cómo solicitar", "Lugar de trabajo"),
    ],
    ("out", "landing page"): [page("Annual Silt Report", links=[("Read the full report", "silt.pdf")])],
    ("out", "legal instrument"): [paper("Ellery Docks", "Now, therefore, the parties agree as follows.")],
    ("out", "letter"): [
        paper("Office of the Director", "Dear Ms. Lindqvist:").at("https://harbor.example/letter-enclosure.pdf"),
        paper("Office of the Director", last=["Sincerely,"]),
        paper("Carta abierta"),
    ],
    ("out", "list or table"): [paper("Ferry Schedule"), paper("Horario del transbordador")],
    ("out", "meeting announcement"): [
        paper("Public Meeting", "Please join us."),
        paper("Reunión pública", "Se llevará a cabo el lunes."),
    ],
    ("out", "meeting notes"): [paper("Port Council", "Members present:"), paper("Acta de la reunión")],
    ("out", "memorandum"): [
        paper("Memorandum", *MEMO, last=["Sincerely,"]),
        paper("Memorando", "PARA: Todos", "DE: La directora"),
    ],
    ("out", "metadata record"): [paper("Metadata Record"), paper("Registro de metadatos")],
    ("out", "navigation"): [page("Silt", paragraphs=2, links=[("Report", f"{n}.pdf") for n in range(12)])],
    ("out", "news"): [
        page("Bureau Releases New Guide to Silt"),
        page("Cieno").at("https://harbor.example/noticias/cieno"),
    ],
    ("out", "notice"): [paper("Notice of Availability"), paper("Aviso público")],
    ("out", "organization chart"): [paper("Organizational Chart", pages=1), paper("Organigrama", pages=1)],
    ("out", "permit"): [
        paper("Dredging Permit", "The permittee may dredge."),
        paper("Permiso de dragado", "Titular del permiso"),
    ],
    ("out", "press release"): [
        page("Bureau Dredges").at(NEWS),
        page("Se draga el puerto").having(breadcrumbs=("Inicio", "Comunicados de prensa")),
        paper("Bureau Dredges", "PORT ELLERY, Maine — The bureau today began to dredge."),
    ],
    ("out", "program description"): [page("Clean Harbors Program"), page("Programa de puertos limpios")],
    ("out", "public service announcement"): [
        paper("Public Service Announcement"),
        paper("Anuncio de servicio público"),
    ],
    ("out", "purchase order"): [paper("Purchase Order No. 12"), paper("Orden de compra")],
    ("out", "record"): [paper("Station Twelve", *[f"Gauge {letter}: level" for letter in "ABCDEFGHI"], pages=1)],
    ("out", "reprint of a law"): [outsider("PUBLIC LAW 117–12—MAY 4, 2021")],
    ("out", "reprint of a regulation"): [outsider("§ 12.4 33 CFR Ch. I (7–1–21 Edition)")],
    ("out", "reprint of an article"): [paper("Silt", "Reprinted from Estuaries")],
    ("out", "sign or pass"): [paper("Visitor Pass", body=(), pages=1), paper("Prohibido el paso", body=(), pages=1)],
    ("out", "site information"): [page("Quiénes somos")],
    ("out", "slides"): [
        paper("Silt", body=SLIDE, pages=20, wide=True),
        paper("Silt", body=["• Silt is rising fast in the basin and the port"] * 16, pages=18, wide=True),
    ],
    ("out", "software notes"): [paper("README"), paper("Notas de la versión")],
    ("out", "statement of work"): [paper("Statement of Work", *OUTLINE), paper("Pliego de condiciones")],
    ("out", "survey form"): [paper("Boater Questionnaire"), paper("Encuesta de navegantes", *BLANKS)],
    ("out", "test page"): [page("Test Page"), page("Puertos", "En construcción", paragraphs=0)],
    ("out", "testimony"): [
        paper("Statement of Ana Ruiz", "Before the Subcommittee on Ports"),
        paper("Testimonio de Ana Ruiz", "Ante el Comité de Puertos"),
    ],
    ("out", "topic page"): [
        page("Silt"),
        page("Report a Spill"),
        page("Guidance Documents"),
        page("Risk Study"),
        page("Silt", "Abstract").at("https://harbor.example/publications/12"),
    ],
    ("out", "transcript"): [paper("Remarks by the Director"), paper("Discurso de la directora")],
}
EXAMPLES = [(*key, example) for key, examples in KINDS.items() for example in examples]

LOOKALIKES = [
    paper("Audit Report", *MEMO, pages=9).numbered(),
    paper("Annual Report", "Dear Madam Speaker:", *CONTENTS, pages=40),
    paper("Harbor Newsletter", last=["Sincerely,"]),
    paper("Technical Memorandum", *MEMO),
    paper("Fact Sheet: The Public Meeting", "It will be held in May."),
    paper("Fact Sheet: The Mooring Form"),
    paper("Fact Sheet: The Consent Decree"),
    paper("How to Answer a Request for Proposals"),
    paper("Audit of Purchase Orders"),
    paper("Guide to the Dredging Permit", "The permittee must keep records."),
    paper("Boating Guide", *["☐ Check the flares"] * 5, "Name: ______________"),
    paper("Cargo Report", *CONTENTS, body=SLIDE, pages=30, wide=True),
    paper("Cargo", "Statistical Report", body=TABLES[1:], pages=30).numbered(),
    paper("Proceedings of the Silt Workshop", *TIMES, pages=80),
    paper("Meeting the Needs of Boaters"),
    paper("Statement of Net Cost", "It was drawn up before the year ended."),
    paper("Silt", "The bureau signed a memorandum of understanding and held a public meeting on it."),
    paper("Silt", "Public Law 117-12 requires this study of the channel, as does 33 CFR part 12."),
    paper("The Regulatory Agenda"),
    paper("The Trade Agreement Between the Ports"),
    paper("Statement of Policy on Dredging", "The chairman signed it."),
    paper("Delegation of Authority in Wartime"),
    paper("Storm Checklist").numbered(),
    paper("Survey of Ports", "OMB No. 0000-0000", pages=30),
    paper("Census of Ports", body=TABLES[1:], pages=90),
    paper("Office of Inspector General", *MEMO, "This final report makes two recommendations.", pages=9),
    paper("Ports: Costs Are Rising", "Dear Madam Chair:", pages=14).numbered(),
    paper("Silt Report", last=["Report Documentation Page", "Public reporting burden", "Signature"]),
    page("Silt Fact Sheet").at("https://harbor.example/news/silt"),
    page("Silt Fact Sheet", links=[("Download as PDF", "silt.pdf")]),
]


def named(value):
    return value if isinstance(value, str) else value.metadata.title


@pytest.mark.parametrize(("scope", "kind", "example"), EXAMPLES, ids=named)
def test_kind(shipped, scope, kind, example):
    decision = example.judged_by(shipped)
    assert (decision.scope, decision.kind) == (scope, kind), decision.reasons


@pytest.mark.parametrize("example", LOOKALIKES, ids=named)
def test_a_publication_that_resembles_another_kind_is_accepted(shipped, example):
    decision = example.judged_by(shipped)
    assert decision.scope == "in", decision.reasons


@pytest.mark.parametrize(
    ("example", "sure"),
    [
        (paper("Silt Report", *CONTENTS, pages=40), True),
        (paper("Office of the Director", "Dear Ms. Lindqvist:"), True),
        (page("Bureau Dredges").at(NEWS), True),
        (page("Silt", paragraphs=3), True),
        (page("Silt"), False),
        (paper("Silt", pages=30), False),
        (paper("Audit Report", *MEMO, pages=9).numbered(), False),
        (paper("Draft Silt Report", *CONTENTS, pages=40), False),
        (outsider("Silt Report", *CONTENTS, pages=40), False),
    ],
)
def test_doubt(shipped, example, sure):
    decision = example.judged_by(shipped)
    assert decision.sure == sure, decision.reasons


DEFAULTS = re.findall(r'^# "(.+)" = "(in|out)"$', (SHIPPED / "8-kinds.toml").read_text(encoding="utf-8"), re.MULTILINE)


def test_one_setting_turns_each_disputed_kind(with_file):
    other = {"in": "out", "out": "in"}
    rules = with_file("[kinds]\n" + "\n".join(f'"{kind}" = "{other[default]}"' for kind, default in DEFAULTS))
    assert len(DEFAULTS) > 20
    for kind, default in DEFAULTS:
        for example in KINDS[default, kind]:
            decision = example.judged_by(rules)
            assert (decision.scope, decision.kind) == (other[default], kind), decision.reasons


def test_a_setting_leaves_other_issuers_and_other_kinds_alone(with_file):
    rules = with_file('[kinds]\nletter = "in"\n"press release" = "in"\nform = "in"')
    stay_out = [
        outsider("State of Maine", "May 4, 2021", "U.S. Department of Commerce", "Dear Ms. Ruiz:"),
        outsider("Ellery Docks, Inc.", "May 4, 2021", "Harbor Survey Bureau", "Dear Ms. Ruiz:"),
        outsider("Maine Department of Marine Resources", "For Immediate Release"),
        page("Press Releases").having(link_density=0.8).at(NEWS),
        page("Silt").at("https://harbor.example/blog/silt"),
        paper("Memorandum", *MEMO),
    ]
    assert [example.judged_by(rules).scope for example in stay_out] == ["out"] * len(stay_out)


def test_a_form_that_is_let_in_is_for_the_catalog_only(with_file):
    rules = with_file('[kinds]\nletter = "in"\nform = "in"')
    assert all(example.judged_by(rules).catalog_only for example in KINDS["out", "form"])
    assert not any(example.judged_by(rules).catalog_only for example in KINDS["out", "letter"])
