"""How deep each heading stands: by its number where that tells, and otherwise by how it is set."""

from leafwise_tree.candidates import Candidate
from leafwise_tree.headings import Heading
from leafwise_tree.numbering import ATTACHMENT, CHAPTER, PART
from leafwise_tree.typography import LARGER, look_of


def with_levels(chosen: list[Candidate]) -> list[Heading]:
    continued = _continued(chosen)
    trail: list[Candidate] = []
    headings = []
    for candidate in chosen:
        depth = _depth_by_number(candidate, trail)
        if depth is None:
            depth = _depth_by_look(candidate, trail, _floor(candidate, trail, continued))
        trail[depth:] = [candidate]
        headings.append(Heading(candidate.block, candidate.title, len(trail)))
    return headings


def _continued(chosen: list[Candidate]) -> set[Candidate]:
    """The numbered headings whose sequence goes on later."""
    last: dict[object, Candidate] = {}
    continued = set()
    for candidate in chosen:
        if number := candidate.number:
            earlier = last.get(number.series)
            if earlier and earlier.number and _follows(earlier, candidate):
                continued.add(earlier)
            last[number.series] = candidate
    return continued


def _follows(earlier: Candidate, later: Candidate) -> bool:
    if not (earlier.number and later.number) or earlier.number.series != later.number.series:
        return False
    before, after = earlier.number, later.number
    return before.path[:-1] == after.path[:-1] and (
        before.path < after.path or (before.path == after.path and before.label != after.label)
    )


def _depth_by_number(candidate: Candidate, trail: list[Candidate]) -> int | None:
    """Beside the open heading that it follows, or under the one whose number it extends."""
    if (number := candidate.number) is None:
        return None
    for depth, above in reversed(list(enumerate(trail))):
        if _follows(above, candidate) and (number.telling or _same_size(above, candidate)):
            return depth
    parents = [
        (len(above.number.path), above.in_sequence, above.style.size, depth)
        for depth, above in enumerate(trail)
        if above.number and above.number.contains(number)
    ]
    return max(parents)[-1] + 1 if parents else None


def _floor(candidate: Candidate, trail: list[Candidate], continued: set[Candidate]) -> int:
    """How many open headings it cannot close: Item 8 lasts until Item 9, however large the type within it."""
    for depth, above in reversed(list(enumerate(trail))):
        if _is_wider(above, candidate):
            return depth + 1
        outranks = _is_wider(candidate, above) and _rank(candidate) != ATTACHMENT
        listed_larger = candidate.listed and candidate.style.size > above.style.size and _rank(above) is None
        if above in continued and not outranks and not listed_larger:
            return depth + 1
    return 0


def _depth_by_look(candidate: Candidate, trail: list[Candidate], floor: int) -> int:
    """Beside an open heading that is set alike, or else under the nearest that is more prominent."""
    if _rank(candidate) in (PART, ATTACHMENT):
        return next((depth for depth in range(floor, len(trail)) if not _groups(trail[depth], candidate)), len(trail))
    if trail and _introduces(trail[-1], candidate):
        return len(trail)
    look = look_of(candidate)
    for depth in range(floor, len(trail)):
        above = trail[depth]
        if _is_wider(candidate, above) or _listed_over(candidate, above) or look_of(above).prominence < look.prominence:
            return depth
        if look_of(above).prominence == look.prominence and not _opens_series_under(candidate, above):
            return depth
    return len(trail)


def _introduces(above: Candidate, candidate: Candidate) -> bool:
    """As "Notes" does, when Note 1 comes straight after it."""
    first = candidate.number is not None and candidate.number.path == (1,)
    adjacent = above.last_block + 1 == candidate.block and not above.run_in
    return first and adjacent and not above.number and above.style.size >= candidate.style.size


def _listed_over(candidate: Candidate, above: Candidate) -> bool:
    """Contents list the upper levels, so what they leave out is seldom the parent of what they list."""
    return candidate.listed and not above.listed and not above.number and candidate.style.size >= above.style.size


def _groups(above: Candidate, candidate: Candidate) -> bool:
    """As a large "Appendices" in the contents does Appendix A."""
    return above.listed and not above.number and above.style.size > LARGER * candidate.style.size


def _opens_series_under(candidate: Candidate, above: Candidate) -> bool:
    number, other = candidate.number, above.number
    return bool(number and other and number.series != other.series and not number.word)


def _is_wider(one: Candidate, other: Candidate) -> bool:
    """As a Part is than an Item. Articles and sections nest either way, so their words do not decide."""
    wide, narrow = _rank(one), _rank(other)
    return wide is not None and narrow is not None and wide <= CHAPTER and wide < narrow and narrow != ATTACHMENT


def _rank(candidate: Candidate) -> int | None:
    return candidate.number.rank if candidate.number else None


def _same_size(one: Candidate, other: Candidate) -> bool:
    return abs(one.style.size - other.style.size) < 1
