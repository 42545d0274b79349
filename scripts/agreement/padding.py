"""Operating clauses to make up the length. They use the traps' words, so that words alone find many wrong answers."""

import random
from collections.abc import Iterator
from itertools import count

_FIELDS = [
    "Barcode Scanning", "Cold Storage", "Customs Filing", "Cycle Counting", "Dock Scheduling", "Fleet Tracking",
    "Hazardous Goods", "Label Printing", "Pallet Pooling", "Returns Handling", "Route Planning", "Yard Control",
]  # fmt: skip
_SITES = ["Leeds", "Cardiff", "Dundee", "Derby", "Exeter", "Hull", "Luton", "Swindon", "Preston", "Belfast"]
_CAPTIONS = [
    "Planning",
    "Staffing",
    "Equipment",
    "Reports",
    "Meetings",
    "Changes",
    "Training",
    "Inspections",
    "Handover",
]
_SENTENCES = [
    "The Supplier shall send the Customer a plan for {field} at the {site} depot {days} days before work there begins.",
    "The Customer shall give the Supplier's staff access to the {site} depot on each Business Day.",
    "Each invoice that covers {field} shall quote the number of the Work Order and the depot.",
    "The Supplier shall give {days} days' notice before it replaces any equipment that is used for {field}.",
    "A report on {field} shall be made available to the Customer in the first week of each month.",
    "The parties shall meet at {site} every {days} days to review the volumes handled and the faults recorded.",
    "Staff who work on {field} shall be trained, at the Supplier's cost, before they use the Platform.",
    "If the {site} depot closes, the Supplier shall move its work on {field} to another that the Customer names.",
    "The Customer may ask for a change to {field}, and the Supplier shall price it within {days} days.",
    "Equipment at {site} remains the property of the party that paid for it, and is held at that party's risk.",
    "The Supplier shall record the time that it spends on {field}, and show the total for each site separately.",
    "Any notice about {field} shall be given as Section {{notices}} requires.",
]


def operating_articles() -> Iterator[tuple[str, list[tuple[str, str, str, list[str]]]]]:
    """Without end, and the same each time."""
    chance = random.Random(7)
    for number in count():
        field, site = _FIELDS[number % len(_FIELDS)], _SITES[number // len(_FIELDS) % len(_SITES)]

        def text(sentences: int, field: str = field, site: str = site) -> str:
            chosen = chance.sample(_SENTENCES, sentences)
            return " ".join(
                each.format(field=field.lower(), site=site, days=chance.choice([7, 14, 21, 28])) for each in chosen
            )

        clauses = [("", caption, text(4), [text(2), text(2), text(2)]) for caption in _CAPTIONS]
        yield f"{field} at {site}", clauses
