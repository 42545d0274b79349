"""From chosen sections to evidence: each passage once, within the budget."""
