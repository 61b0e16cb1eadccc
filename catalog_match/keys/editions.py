"""Edition, revision and draft statements."""

from catalog_match.keys.words import Words, in_digits, is_year, word_set, words

_DRAFT = word_set("draft borrador preliminary proposed")
_REVISED = word_set("rev revised revision r updated update amended corrected change reissued revisado revisada")
_NUMBERED = word_set("edition ed revision rev r version ver vers v change release")


def differ(stated: str, catalogued: str, title: Words, elsewhere: Words) -> bool:
    """Whether a publication's edition statement rules out a record's.

    A cataloguer may put the statement `elsewhere`: in the title, the number or a note. But a draft or a revision
    is not the publication of a record that says nothing of one.
    """
    ours, theirs = words(stated), words(catalogued)
    said = {*theirs, *elsewhere}
    if _DRAFT.intersection(ours) and not _DRAFT & said:
        return True
    if "draft" in theirs and not _DRAFT.intersection(ours + title):
        return True
    number = _edition_number(ours)
    if number and (their_number := _edition_number(theirs)):
        return number != their_number
    if _years(ours) and _years(theirs):
        return not _years(ours) & _years(theirs)
    if _REVISED.intersection(ours) and number != ("0",) and not _REVISED & said:
        return True
    return number not in ((), ("0",), ("1",)) and not set(number) <= set(map(in_digits, said))


def _edition_number(statement: Words) -> Words:
    """The 2 of "Second edition", the 2.1 of "Version 2.1", and nothing for "Revised May 4, 2020"."""
    for position, word in enumerate(statement):
        if word in _NUMBERED:
            before = statement[max(position - 2, 0) : position][::-1] if word in ("edition", "ed") else ()
            if found := _leading_numerals(before[:1]) or _leading_numerals(statement[position + 1 :]):
                return found
    return ()


def _leading_numerals(statement: Words) -> Words:
    found: list[str] = []
    for word in map(in_digits, statement):
        if not word.isdigit() or is_year(word):
            break
        found.append(word)
    return tuple(found[:-1] if found[1:] == ["0"] else found)


def _years(statement: Words) -> set[str]:
    return set(filter(is_year, statement))
