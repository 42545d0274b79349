"""Writes the Compare screen's example report: the sample agreement and its questions, with no model.

.venv/bin/python scripts/sample_comparison.py
"""

import asyncio
from pathlib import Path

from leafwise.compare.minilm import MiniLM
from leafwise.compare.questions import read_cases
from leafwise.compare.running import compare
from leafwise_core.schemas.settings import Settings
from leafwise_document.reading import read

PUBLIC = Path(__file__).parent.parent / "frontend/public"

if __name__ == "__main__":
    contents = {"sample.pdf": read(PUBLIC / "sample.pdf")}
    cases = read_cases(PUBLIC / "sample-questions.jsonl", list(contents))
    report = asyncio.run(compare(cases, contents, Settings(), MiniLM(threads=1)))
    (PUBLIC / "sample-comparison.json").write_text(report.model_dump_json(indent=2) + "\n", encoding="utf-8")
