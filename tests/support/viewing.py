"""Files for the viewer. Some try every way out of a sandbox, and aim at a listener of our own."""

import socket
from contextlib import contextmanager

from tests.support.pdfs import PROSE, make_pdf


def long_report():
    cover = [("Silt in the Outer Basin", 22, "bold"), "", ("By Maria T. Okafor", 13), ("March 2021", 13)]
    return make_pdf(cover, *([f"Heading of page {number}", *PROSE[:2]] for number in range(2, 15)))


@contextmanager
def listening():
    """Its address, and a function that tells whether anything has connected."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)

        def was_reached():
            try:
                listener.accept()[0].close()
            except BlockingIOError:
                return False
            return True

        yield f"http://127.0.0.1:{listener.getsockname()[1]}", was_reached


def restless_page(url):
    return f"""<html><head><meta http-equiv="refresh" content="0;url={url}"><base href="{url}">
    <link rel="preconnect" href="{url}"><link rel="prefetch" href="{url}"><link rel="stylesheet" href="{url}">
    <style>@import "{url}"; h1 {{ color: rgb(0, 0, 200); background: u\\72l({url}) }}</style>
    <script>document.title = "ran"; fetch("{url}")</script></head>
    <body background="{url}" onload="document.title = 'ran'"><h1>Tides of the Inner Basin</h1>
    <a id="away" href="{url}" ping="{url}">Away</a> <img src="{url}" srcset="{url} 2x"><video poster="{url}"></video>
    <form action="{url}"><button>Send</button></form><iframe src="{url}"></iframe><object data="{url}"></object>
    <iframe srcdoc="<link rel=preconnect href={url}>"></iframe>
    <svg><style><link rel="preconnect" href="{url}"><img src="{url}"></style></svg>
    <noscript><p title="</noscript><link rel=preconnect href={url}>"></p></noscript></body></html>"""


def restless_drawing(url):
    return f"""<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 30" onload="fetch('{url}')">
    <script>document.title = "ran"</script><image href="{url}"/><rect width="9" height="9"/><use href="{url}#a"/>
    <a id="away" xlink:href="{url}"><set attributeName="href" to="{url}"/><text y="20">Away</text></a>
    <foreignObject><iframe src="{url}"></iframe></foreignObject></svg>"""
