"""`leafwise doctor`."""

import json
from argparse import Namespace
from dataclasses import asdict

from leafwise.cli.server import checked_config
from leafwise.cli.terminal import show, show_json
from leafwise.doctor import examine


def doctor(args: Namespace) -> int:
    findings = []
    for finding in examine(checked_config(), args.url):
        findings.append(finding)
        if not args.json:
            show(f"{finding.state:<8} {finding.subject:<15} {finding.detail}")
    if args.json:
        show_json(json.dumps([asdict(finding) for finding in findings]))
    return int(any(finding.state == "fault" for finding in findings))
