"""The built-in extractor of algorithms."""

from dataclasses import replace

from engine.entities.algorithms.descriptions import descriptions_of
from engine.entities.algorithms.pseudocode import Pseudocode, pseudocode_of
from engine.entities.body import Body, body_of
from engine.entities.captions import find_captions
from engine.entities.drawings import Drawings
from engine.entities.model import Algorithm, Algorithms, Sections
from engine.extractors.interface import Extractor, Source, typed
from engine.reading.document import Document

MOST_READ = 200  # captions of one file whose pseudocode is read


class AlgorithmExtractor(Extractor):
    name = "algorithms"
    needs = ("reading", "sections")
    seconds = 60

    def extract(self, source: Source) -> Algorithms:
        document = typed(source, "reading", Document)
        with Drawings(source.path, document) as drawings:
            return find_algorithms(body_of(document), typed(source, "sections", Sections), drawings)


def find_algorithms(body: Body, sections: Sections, drawings: Drawings) -> Algorithms:
    captions = [caption for caption in find_captions(body) if caption.kind == "algorithm"]
    if not captions:
        return ()
    pages = {page.number: page for page in body.pages}
    mentions = descriptions_of(sections, [caption for caption in captions if not caption.continued])
    algorithms: list[Algorithm] = []
    places: dict[str, int] = {}
    for count, caption in enumerate(captions):
        code = Pseudocode()
        if count < MOST_READ:
            code = pseudocode_of(caption, pages[caption.page], drawings.on(caption.page).horizontal)
        if caption.continued:
            first = algorithms[place := places[caption.label]]
            algorithms[place] = replace(first, lines=first.lines + code.lines)
        else:
            places[caption.label] = len(algorithms)
            algorithms.append(
                Algorithm(caption.label, caption.text, caption.page, code.box, code.lines, mentions[caption.number])
            )
    return tuple(algorithms)
