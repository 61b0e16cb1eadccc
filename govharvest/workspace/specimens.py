"""The ids of the publications that a template is tried on."""

from collections.abc import Collection

from sqlalchemy import Connection, func, select

from govharvest.workspace.publications import Publication
from govharvest.workspace.reviews import PRESENT_ID
from govharvest.workspace.schema import publication, publication_file, review

_HEADS = select(publication.c.id).join(publication_file).where(publication_file.c.position == 0, publication.c.listed)


def neighbours(connection: Connection, agency_id: int, sample: Publication, most: int) -> list[str]:
    """Of its agency and format, and nearest to it in the order of addresses: a series mostly shares a folder."""
    key, own = publication_file.c.key, publication.c.agency_id + 0 == agency_id  # "+ 0": start from the key
    kin = _HEADS.where(own, publication.c.format == sample.format).limit(most // 2)
    sides = kin.where(key < sample.head.key).order_by(key.desc()), kin.where(key > sample.head.key).order_by(key)
    return [each for side in sides for each in connection.execute(side.order_by(publication.c.id)).scalars()]


def described_by(connection: Connection, template: str, most: int) -> list[str]:
    fitted = publication.c.metadata["template"].as_string() == template
    return list(connection.execute(_HEADS.where(fitted).order_by(publication.c.id).limit(most)).scalars())


def ever_accepted(connection: Connection) -> list[str]:
    """The latest first. A later decision may be in force on some."""
    accepted = select(PRESENT_ID.label("present_id")).join_from(review, publication).where(review.c.state == "accepted")
    return list(connection.execute(accepted.group_by("present_id").order_by(func.max(review.c.id).desc())).scalars())


def headed_by(connection: Connection, urls: Collection[str]) -> dict[str, str]:
    """By address."""
    query = _HEADS.add_columns(publication_file.c.url).where(publication_file.c.url.in_(urls))
    return {url: publication_id for publication_id, url in connection.execute(query.order_by(publication.c.id))}
