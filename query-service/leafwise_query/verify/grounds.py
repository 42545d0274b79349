"""What a cited passage bears out, together with the text around it that a reader would take in."""

import re
from dataclasses import dataclass

from leafwise_core.content import CELL_BREAK
from leafwise_query.assemble.pieces import Quote
from leafwise_query.assemble.sheets import sheet_of
from leafwise_query.verify.figures import Figure, figures_in, printed_figures, units_in

_DATE = re.compile(r"\b(?:[^\W\d]{3,}\.? \d\d?,|\d\d? [^\W\d]{3,} (?=\d{4})|(?:19|20)\d\d\b)")
# A fiscal year that ends early in a calendar year often bears the name of the one before.
_EARLY_MONTH = re.compile(r"\b(?:jan|feb|mar)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Ground:
    quote: Quote
    figures: list[Figure]
    units: set[int]
    context: str
    """A row's header, units and footnotes; the dates above it; its headings; the document's name and period."""
    columns: list[tuple[str, Figure]]
    """A row's figures by year, where its header makes that plain."""

    def holds(self, figure: Figure) -> bool:
        return any(figure.restates(printed, self.units) for printed in self.figures)

    def mentions(self, figure: Figure) -> bool:
        return any(figure.digits == each.digits and figure.restates(each) for each in figures_in(self.context))


def ground_of(quote: Quote) -> Ground:
    entry, volume, passage = quote.source.entry, quote.source.volume, quote.passage
    excerpts = [each for each in volume.excerpts_under(quote.node) if each.node is quote.node]
    sheets = [sheet_of(volume, excerpt) for excerpt in excerpts if excerpt.page == passage.page]
    frame = [each.text for sheet in sheets for each in sheet.needs.get(passage, ())]
    header = [row.text for row in volume.header(passage)]
    above = [each for sheet in sheets for each in sheet.needs if each < passage]
    # Where a table's header names no year, the years that head its columns are still on its page.
    reach = passage.block if passage.is_row and not _years("\n".join(header)) else 1
    dates = _DATE.findall("\n".join(each.text for each in above if each.block >= passage.block - reach))
    titles = [node.title for node in volume.lineage(quote.node)]
    return Ground(
        quote,
        printed_figures(passage.text),
        set(units_in("\n".join([*frame, passage.text]))) if passage.is_row else set(),
        "\n".join([*frame, *dates, *titles, entry.name, entry.card.period]),
        _columns(header, passage.text),
    )


def _years(text: str) -> list[str]:
    return [figure.digits for figure in figures_in(text) if figure.is_year]


def _columns(header: list[str], row: str) -> list[tuple[str, Figure]]:
    heads = "\n".join(header)
    years, figures = _years(heads), figures_in(row.partition(CELL_BREAK)[2])
    if len(years) != len(figures) or _EARLY_MONTH.search(heads) or sum(bool(_years(line)) for line in header) != 1:
        return []
    return list(zip(years, figures, strict=True))
