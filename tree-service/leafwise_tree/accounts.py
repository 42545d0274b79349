"""The parts of a set of accounts. Accounting standards fix their names, while printers set them in any way at all."""

import re

from leafwise_tree.candidates import Candidate

_SCOPE = r"(?:(?:unaudited|condensed|consolidated|combined|interim|group|company) )*"
_SUBJECT = (
    r"(?:(?:comprehensive )?(?:income|loss|earnings)|operations|cash flows?|financial (?:position|condition)"
    r"|profit (?:or|and) loss|(?:changes in )?(?:\S+ )?(?:equity|deficit|net assets))"
)
# The company's name may come first, but not "Analysis of" or the like.
_STATEMENT = re.compile(
    rf"(?:(?!.*\b(?:of|to|on|in|from) (?:the )?{_SCOPE}(?:balance|statement)).* (?=consolidated ))?"
    rf"{_SCOPE}(?:balance sheets?|statements? of {_SCOPE}{_SUBJECT}|{_SUBJECT} statements?)"
    r"(?:$|,| and | \()",
    re.IGNORECASE,
)
_NOTES = re.compile(rf"notes to (?:the )?{_SCOPE}(?:financial statements|accounts)\b", re.IGNORECASE)
_AUDIT = re.compile(r"reports? of (?:the )?independent |independent auditor\S* report", re.IGNORECASE)


def is_statement(candidate: Candidate) -> bool:
    """A statement is a page of figures. Management's discussion borrows its name for prose."""
    return candidate.tops_page and not candidate.opens_prose and names_statement(candidate)


def names_statement(candidate: Candidate) -> bool:
    return bool(_STATEMENT.match(candidate.title))


def is_first_note(candidate: Candidate, above: Candidate) -> bool:
    number = candidate.number
    return (
        number is not None and number.path == (1,) and number.word in ("", "note") and bool(_NOTES.match(above.title))
    )


def is_part_of_accounts(candidate: Candidate) -> bool:
    """The auditor's report, each statement and the notes, which stand side by side."""
    named = not candidate.run_in and (_NOTES.match(candidate.title) or _AUDIT.match(candidate.title))
    return bool(named) or is_statement(candidate)


def weigh_statements(candidates: list[Candidate]) -> None:
    """A statement's title is a heading, and the labels among its rows are not."""
    page = 0
    for candidate in candidates:
        if is_statement(candidate) and candidate.page != page:
            page = candidate.page
            candidate.evidence["statement"] = 4.0
            candidate.evidence.pop("repeats", None)
        elif candidate.page == page and not (candidate.in_sequence or is_part_of_accounts(candidate)):
            candidate.evidence["statement"] = -4.0 * (not candidate.opens_prose)
