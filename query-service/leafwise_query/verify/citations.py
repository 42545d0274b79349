"""Keys to citations. The quote, section, page and boxes all come from the document, never from the model."""

import re
from collections.abc import Iterable, Iterator

from leafwise_core.boxes import boxes_of
from leafwise_core.schemas.answers import Citation, Span
from leafwise_core.schemas.events import CitationEvent, TokenEvent
from leafwise_query.assemble.pieces import Quote
from leafwise_query.library.passages import sentence_starts
from leafwise_query.verify.figures import unsupported_figures
from leafwise_query.verify.markers import Keys

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


class Citer:
    """Follows one answer as it is written, and numbers its citations in order of appearance."""

    def __init__(self, quotes: dict[str, Quote]) -> None:
        self.has_text = False
        self._quotes = quotes
        self._numbers: dict[tuple[str, bool], int] = {}
        self._since_marker = ""
        self._invented: list[str] = []
        self._unsupported: list[str] = []

    def events(self, parts: Iterable[str | Keys]) -> Iterator[CitationEvent | TokenEvent]:
        for part in parts:
            if isinstance(part, Keys):
                yield from self._cite(part)
            else:
                self.has_text = self.has_text or not part.isspace()
                # Straight after a marker, a round bracket would turn it into a link.
                escape = "\\" if self._numbers and not self._since_marker and part.startswith("(") else ""
                self._since_marker += part
                yield TokenEvent(text=escape + part)

    def warnings(self) -> list[str]:
        warnings = []
        if self._invented:
            warnings.append(f"Dropped citations of passages that do not exist: {_listed(self._invented)}.")
        if self._unsupported:
            warnings.append(f"These figures are not in the passages cited for them: {_listed(self._unsupported)}.")
        if not self._numbers:
            warnings.append("The answer cites no passage, so nothing in it was checked.")
        return warnings

    def _cite(self, run: Keys) -> Iterator[CitationEvent | TokenEvent]:
        self._invented += [key for key in run.keys if key not in self._quotes]
        if not (quotes := {key: self._quotes[key] for key in run.keys if key in self._quotes}):
            return
        missing = _missing_figures(_last_sentence(self._since_marker), list(quotes.values()))
        self._unsupported += missing
        self._since_marker = ""
        verified = not missing
        for key, quote in quotes.items():
            # One passage may bear out one sentence and not another: those are two citations.
            if (key, verified) not in self._numbers:
                self._numbers[key, verified] = len(self._numbers) + 1
                yield CitationEvent(number=len(self._numbers), citation=cite(quote, verified))
        yield TokenEvent(text=run.space + "".join(f"[{self._numbers[key, verified]}]" for key in quotes))


def cite(quote: Quote, verified: bool) -> Citation:
    entry, volume, passage = quote.source.entry, quote.source.volume, quote.passage
    return Citation(
        doc_id=entry.doc_id,
        doc_name=entry.name,
        version=entry.version,
        node=quote.node.id,
        title=quote.node.title,
        label=quote.node.label,
        page=passage.page,
        page_label=volume.pages[passage.page].label,
        quote=passage.text,
        span=Span(block=passage.block, start=passage.start, end=passage.end),
        boxes=boxes_of(volume.content, passage.block, passage.start, passage.end),
        verified=verified,
    )


def _last_sentence(text: str) -> str:
    line = text.rstrip().rpartition("\n")[2]
    return line[sentence_starts(line)[-1] :]


def _missing_figures(claim: str, quotes: list[Quote]) -> list[str]:
    """A row's year is in its header, and a filing's may be only in its heading or its name."""
    context = []
    for quote in quotes:
        entry, volume = quote.source.entry, quote.source.volume
        context += [row.text for row in volume.header(quote.passage)] or _years_above(quote)
        context += [node.title for node in volume.lineage(quote.node)]
        context += [entry.name, entry.card.period]
    return unsupported_figures(claim, "\n".join(quote.passage.text for quote in quotes), "\n".join(context))


def _years_above(quote: Quote) -> list[str]:
    """Where the reader found no header for a table, the years that head its columns are still on its page."""
    passage, volume = quote.passage, quote.source.volume
    if not passage.is_row:
        return []
    on_page = [excerpt for excerpt in volume.excerpts_under(quote.node) if excerpt.page == passage.page]
    above = [each.text for excerpt in on_page for each in volume.passages(excerpt) if each < passage]
    return _YEAR.findall("\n".join(above))


def _listed(items: list[str]) -> str:
    return ", ".join(dict.fromkeys(items))
