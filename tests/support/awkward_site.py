"""A site that hides a report in every way that a crawl should see through, and sets every trap."""

import calendar
import gzip
import io
import json
import random
from datetime import UTC, datetime
from urllib.parse import quote, urlencode

import pypdf
from pypdf.annotations import Link

from tests.support.pdfs import PROSE, make_report
from tests.support.sites import NOT_FOUND, Reply, moved, page

LIST_PAGES = 120
ROBOTS = "User-agent: *\nDisallow: /private/\nSitemap: {url}/maps/index.xml\nSitemap: {outside}/sitemap.xml\n"
RECIPES = """
[[recipe]]
name = "catalog"
kind = "form"
form_page = "{url}/catalog"
fields = {{ year = [2020, 2021] }}

[[recipe]]
name = "api"
kind = "json"
url = "{url}/api"
items = "results"
link = "file"
title = "title"
page_field = "page"

[[recipe]]
name = "repository"
kind = "oai"
url = "{url}/oai"

[[recipe]]
name = "mistaken"
kind = "json"
url = "{url}/api"
items = "hits"
link = "file"
"""
_TOPICS = ("air", "water", "soil", "fish", "ice", "wind", "tide", "salt", "kelp", "mud", "fog", "reef")


def report(name):
    """One that no other resembles."""
    chooser = random.Random(name)
    words = " ".join(PROSE).split()
    body = [" ".join(chooser.choices(words, k=12)) for _ in PROSE]
    place = "".join(chooser.choices("bcdfghlmnprst", k=3)).title() + chooser.choice(("ara", "ona", "ida"))
    title = f"Soundings of {place} {name.replace('-', ' ').title()} Harbor"
    return make_report(title, number=f"HSB-TR-2021-{chooser.randrange(10_000, 99_999)}", body=body)


def linking(pdf, url):
    """With a link on its second page."""
    writer, out = pypdf.PdfWriter(clone_from=io.BytesIO(pdf)), io.BytesIO()
    writer.add_annotation(1, Link(rect=(70, 70, 200, 90), url=url))
    writer.write(out)
    return out.getvalue()


def xml(text):
    return Reply(f'<?xml version="1.0"?>\n{text}', headers={"Content-Type": "text/xml"})


def sitemap(*urls, kind="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return xml(f'<{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>')


class AwkwardSite:
    """`wanted` are the addresses of the reports that a crawl must list, and no others."""

    def __init__(self, site, partner, outside, ftp, ftp_folder):
        self.url, self.partner, self.outside, self.ftp = site.url, partner, outside, ftp
        self.pages, self.wanted = site.pages, set()
        (ftp_folder / "pub/old maps").mkdir(parents=True)
        (ftp_folder / "pub/empty").mkdir()
        (ftp_folder / "pub/closed").mkdir()
        (ftp_folder / "pub/old maps/chart.pdf").write_bytes(report("ftp"))
        (ftp_folder / "pub/closed/no.pdf").write_bytes(report("closed"))
        (ftp_folder / "robots.txt").write_text("User-agent: *\nDisallow: /pub/closed/")
        self.wanted.add(f"{ftp.url}/pub/old%20maps/chart.pdf")
        parts = self._markup, self._listings, self._spellings, self._traps, self._refusals, self._bounds, self._deep
        links = [link for part in parts for link in part()]
        feed = '<link rel="alternate" type="application/rss+xml" href="/feed">'
        self.pages["/"] = page("Home", feed, dict.fromkeys([*links, f"{ftp.url}/pub"], "See this"))
        self.pages["/robots.txt"] = ROBOTS.format(url=self.url, outside=outside.url)

    def file(self, name, path=None):
        path = path or f"/files/{name}.pdf"
        self.pages[path] = Reply(report(name), headers={"Content-Type": "application/pdf"})
        self.wanted.add(self.url + path)
        return path

    def add(self, pages):
        self.pages |= pages
        return [path for path in pages if not path.endswith("*")]

    def _markup(self):
        file = self.file
        self.pages["/frame"] = page("Frame", links={file("framed"): "Report"})
        self.pages["/menus.js"] = f'menu = [["Report", "{file("menu")}"]]; load("/parts/" + n + ".html");'
        self.pages[file("linking")] = linking(report("linking"), self.url + file("linked"))
        self.pages[file("printing")] = make_report("Notes on Piers", body=[*PROSE, f"See {self.url}{file('printed')}."])
        file("based", "/elsewhere/based.pdf")
        file("latin", "/get?name=a%F1o")
        file("japanese", "/files/%E6%B8%AF.pdf")
        options = f'<option value="">Choose<option value="2020">2020<option value="{file("option")}">Tides'
        japanese = '<meta charset="shift_jis">' + page("港の報告書", links={"/files/港.pdf": "報告"})
        return [
            "/files/linking.pdf",
            "/files/printing.pdf",
            file("query", "/download.cfm?id=7&type=full"),
            *self.add(
                {
                    "/frames": '<frameset><frame src="/frame"></frameset>',
                    "/embeds": page(
                        "Embeds", f'<embed src="{file("embedded")}"><object data="{file("object")}"></object>'
                    ),
                    "/iframe": page("Iframe", f'<iframe src="{file("iframe")}"></iframe>'),
                    "/refresh": f'<meta http-equiv="refresh" content="0; url={file("refreshed")}">',
                    "/base": page("Base", '<base href="/elsewhere/">', {"based.pdf": "Report"}),
                    "/map": page("Map", f'<map><area href="{file("mapped")}" alt="North"></map>'),
                    "/script": page(
                        "Script", f"<script>open('{file('scripted')}')</script><script src=/menus.js></script>"
                    ),
                    "/click": page("Click", f"<button onclick=\"location.href='{file('clicked')}'\">Get it</button>"),
                    "/options": page("Options", f"<select>{options}</select>"),
                    "/latin": page("Año", links={"/get?name=año": "Informe"}).encode("cp1252"),
                    "/japanese": japanese.encode("shift_jis"),
                }
            ),
        ]

    def _listings(self):
        url, file = self.url, self.file
        self.pages["/maps/index.xml"] = sitemap(
            f"{url}/maps/1.xml.gz", f"{url}/maps/2.xml", kind="sitemapindex", entry="sitemap"
        )
        self.pages["/maps/1.xml.gz"] = gzip.compress(sitemap(url + file("zipped")).body.encode())
        self.pages["/maps/2.xml"] = sitemap(
            url + file("sitemap"), f"{self.outside.url}/mapped.pdf", f"{url}/private/a.pdf"
        )
        item = f'<item><title>Tides</title><enclosure url="{url}{file("rss")}"/></item>'
        self.pages["/feed"] = xml(f"<rss><channel><title>News</title>{item}</channel></rss>")
        entry = f'<entry><title>Fog</title><link href="{file("atom")}"/></entry>'
        oldest = file("oldest")

        def listed(handler):
            number = int(handler.query["page"])
            onward = {f"/list?page={number + 1}": "Next"} if number < LIST_PAGES else {oldest: "The first bulletin"}
            return page("Notices", links={f"{self.outside.url}/notice/{number}": f"Notice {number}", **onward})

        self.pages["/list?*"] = listed
        return ["/list?page=1", *self.add({"/atom": xml(f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>')})]

    def _spellings(self):
        once = self.file("once")
        self.file("shelved", "/shelf/shelved.pdf")
        self.pages["/twins"] = page("Twins", links=dict.fromkeys(["/shelf/default.aspx", "/SHELF/"], "Shelf"))
        self.pages["/shelf/"] = self.pages["/shelf/default.aspx"] = self.pages["/SHELF/"] = page(
            "Shelf", links={"shelved.pdf": "Report", "/twins": "More"}
        )
        spellings = [f"{once}?utm_source=mail", f"{once};jsessionid=A1", f"{once}?CartID=12", f"{once}#page=2"]
        exit_notice = "/exit.cfm?url=" + quote(self.url + self.file("past-exit"), safe="")
        alias = self.outside.url.replace("127.0.0.1", "old.localhost") + self.file("aliased")
        return [once, *spellings, "/shelf/", exit_notice, f"/leaving?to={self.outside.url}/shop", alias]

    def _traps(self):
        year = datetime.now(UTC).year
        minutes, faceted = self.file("calendar"), self.file("faceted")

        def month(handler):
            if "day" in handler.query:
                return page("Day", "Nothing is planned.")
            number = int(handler.query["month"][:4]) * 12 + int(handler.query["month"][5:]) - 1
            links = {
                f"/events?month={n // 12}-{n % 12 + 1:02}": text for n, text in ((number - 1, "«"), (number + 1, "»"))
            }
            links |= {f"/events?day={handler.query['month']}-{day:02}": f"Day {day}" for day in range(1, 8)}
            links |= {minutes: "Report"} if number == (year - 3) * 12 else {}
            return page(calendar.month_name[number % 12 + 1], links=links)

        def search(handler):
            chosen = handler.query
            links = {f"/find?{urlencode({**chosen, topic: 1})}": topic for topic in _TOPICS if topic not in chosen}
            links |= {f"/export?{urlencode(chosen)}": "Export"} if len(chosen) == 3 else {}
            return page(
                "Search", f"Filtered by {', '.join(chosen)}", links | ({faceted: "Report"} if "mud" in chosen else {})
            )

        self.pages |= {
            "/events?*": month,
            "/find?*": search,
            "/empty?*": lambda handler: page(
                "Nothing", links={f"/empty?page={int(handler.query['page']) + 1}": "Next"}
            ),
            "/mirror/*": page("Mirror", links={"more/": "More"}),
            "/pong": moved("/ping"),
            "/lost/*": page("Harbor Survey Bureau | Page Not Found", links={"deeper/": "Try this"}),
        }
        endless = [f"/events?month={year}-01", "/find?q=", "/empty?page=1", "/mirror/", "/lost/report.pdf"]
        return [*endless, *self.add({"/ping": moved("/pong"), "/dead": NOT_FOUND})]

    def _refusals(self):
        for name in ("/private/a.pdf", "/private/b.pdf", "/unfollowed.pdf"):
            self.pages[name] = report(name)
        self.pages["/login?next=staff"] = page("Sign in", '<form><input name="who"><input type="password"></form>')
        self.pages["/walled/*"] = Reply("<title>Just a moment...</title>", 403, {"cf-mitigated": "challenge"})
        noindex = {"X-Robots-Tag": "noindex", "Content-Type": "application/pdf"}
        whole = report("cut")

        def cut(handler):
            handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(whole), whole[:900]))
            self.pages["/files/cut.pdf"] = whole

        self.pages[self.file("cut")] = cut
        return [
            *("/private/a.pdf", "/files/cut.pdf", *(f"/walled/{number}" for number in range(90))),
            *self.add(
                {
                    "/to-private": moved("/private/b.pdf"),
                    "/nofollow": page(
                        "Hands off", '<meta name="ROBOTS" content="NOFOLLOW">', {"/unfollowed.pdf": "Report"}
                    ),
                    "/noindex.pdf": Reply(report("noindex"), headers=noindex),
                    "/forbidden": Reply("No", 403),
                    "/staff": moved("/login?next=staff"),
                    "/basic": Reply("Who?", 401),
                    "/app": '<!doctype html><title>Library</title><div id="root"></div><script>start()</script>',
                    "/lookup": page("Lookup", '<form action="/results"><input name="query"></form>'),
                    "/huge.pdf": b"%PDF-1.4" + bytes(1_100_000),
                    "/bomb": Reply(gzip.compress(bytes(50_000_000), 1), headers={"Content-Encoding": "gzip"}),
                }
            ),
        ]

    def _bounds(self):
        self.partner.pages |= {
            "/joint.pdf": report("joint"),
            "/stored": Reply(report("stored")),
            "/about": page("About"),
        }
        self.wanted |= {f"{self.partner.url}/joint.pdf", f"{self.partner.url}/stored"}
        self.pages["/news/old.pdf"] = report("excluded")
        redirects = {"/away": moved(f"{self.outside.url}/"), "/to-news": moved("/news/old.pdf")}
        redirects["/files/stored.pdf"] = moved(f"{self.partner.url}/stored")
        others = [f"{self.partner.url}/joint.pdf", f"{self.partner.url}/about", "/news/old.pdf", "file:///etc/hostname"]
        return [*others, *self.add(redirects)]

    def _deep(self):
        found = {year: self.file(f"searched-{year}") for year in ("2020", "2021")}
        pages = [self.file("api-first"), self.file("api-second")]
        records = [self.file("oai-first"), self.file("oai-second")]

        def results(handler):
            is_sound = handler.command == "POST" and handler.query.get("token") == "t0"
            return page("Results", links={found[handler.query["year"]]: "Report"}) if is_sound else NOT_FOUND

        def api(handler):
            number = int(handler.query.get("page", 1))
            return json.dumps({"results": [{"title": "Report", "file": path} for path in pages[number - 1 : number]]})

        def oai(handler):
            is_first = "resumptionToken" not in handler.query
            identifier = f"<dc:identifier>{self.url}{records[not is_first]}</dc:identifier>"
            described = f'<dc xmlns:dc="http://purl.org/dc/elements/1.1/">{identifier}</dc>'
            record = f"<record><header/><metadata>{described}</metadata></record>"
            token = f"<resumptionToken>{'more' * is_first}</resumptionToken>"
            listed = f"<ListRecords>{record}{token}</ListRecords>"
            return xml(f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{listed}</OAI-PMH>')

        fields = '<input type="hidden" name="token" value="t0"><input name="year">'
        form = f'<form method="post" action="/catalog/search">{fields}</form>'
        self.pages |= {"/catalog": page("Catalog", form), "/catalog/search": results, "/api*": api, "/oai?*": oai}
        return []
