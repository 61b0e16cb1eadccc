"""The parts that a publication has lost from its site, and that the workspace still holds."""

from collections.abc import Container
from dataclasses import replace

from govharvest.workspace.publications import Publication
from grouping.model import Missing

_GONE = "gone from its address"


def with_withdrawn(now: Publication, before: Publication, there: Container[str]) -> Publication:
    """`there` has the addresses that hold a file, and the marks of the files that are not to be missed."""
    labels = {file.label for file in now.files if file.label}
    lost = {
        file.key: file
        for file in (*before.grouping.withdrawn, *before.files)
        if (file.role == "part" or (file.role == "head" and file.label and before.has_parts))
        and file.label not in labels
        and not any(name in there for name in (file.key, *file.marks))
    }
    if not lost:
        return now
    missing = list(now.grouping.missing)
    for file in lost.values():
        same = (n for n, each in enumerate(missing) if each.url == file.url or each.label == file.label)
        if (place := next(same, None)) is None:
            missing.append(Missing(file.label or "A file", file.url, _GONE, file.sha256))
        elif not missing[place].sha256:  # else this is a second format of that part
            known = missing[place]
            missing[place] = Missing(known.label, file.url, known.cause if known.url else _GONE, file.sha256)
    return replace(now, grouping=replace(now.grouping, missing=tuple(missing), withdrawn=tuple(lost.values())))
