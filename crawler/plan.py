"""What a crawl may fetch, and how it behaves."""

from collections.abc import Callable
from dataclasses import dataclass, field

from crawler.bounds import Bounds, Pattern
from crawler.finding.pdf_links import FindAddresses
from crawler.recipes.model import Recipe
from crawler.sharing import Alone, Leases
from crawler.spelling import Spelling


@dataclass(frozen=True, slots=True)
class Browser:
    program: str
    paths: tuple[Pattern, ...] = ()  # pages that are always rendered, besides those that show that they need it


@dataclass(frozen=True, slots=True)
class Plan:
    bounds: Bounds
    spelling: Spelling = field(default_factory=Spelling)
    recipes: tuple[Recipe, ...] = ()
    recipe_texts: tuple[str, ...] = ()  # of their files, from which another machine makes them
    browser: Browser | None = None
    follows_links: bool = True  # if not, only what is queued is fetched, and what it redirects to
    optional_seeds: bool = False  # some of them are expected to have no site
    samples: bool = False  # the site's sections take turns, in place of likely publications going first

    delay: float = 1.0  # seconds between requests to a host; its Crawl-delay can only lengthen that
    user_agent: str = "govharvest"
    timeout: float = 180  # seconds for which a server may be silent
    patience: float | None = 3600  # seconds for which a host's outage is waited out; None fails its addresses

    max_file_bytes: int = 500_000_000
    max_depth: int = 30
    max_pages: int | None = None
    max_seconds: float | None = None
    min_free_bytes: int = 0

    @property
    def product(self) -> str:
        """Its name in robots.txt and robots tags."""
        return self.user_agent.partition(" ")[0].partition("/")[0]


@dataclass(frozen=True, slots=True)
class Services:
    """What a crawl is given from outside, besides its ledger."""

    pdf_addresses: FindAddresses = lambda payloads: [None] * len(payloads)
    note: Callable[[str], None] = lambda _: None  # a sentence for the operator
    leases: Leases = field(default_factory=Alone)


def user_agent(product: str, contact: str) -> str:
    agent = f"{product} (+{contact})" if contact.strip() else product
    return " ".join("".join(c if " " <= c <= "~" else " " for c in agent).split())
