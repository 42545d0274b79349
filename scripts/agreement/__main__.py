"""python -m scripts.agreement OUT.pdf [--pages 20] [--reworded]

Writes the agreement, and beside it OUT-questions.jsonl for `leafwise compare`.
"""

import argparse
from pathlib import Path

from scripts.agreement.writing import write_agreement

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("out", type=Path)
parser.add_argument("--pages", type=int, default=20, help="about how long")
parser.add_argument("--reworded", action="store_true", help="put the traps' links in unusual words")
args = parser.parse_args()
write_agreement(args.out, args.pages, reworded=args.reworded)
