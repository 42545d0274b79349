import { Badge } from "@/ui/Badge";
import layout from "@/ui/layout.module.css";
import type { Outcome } from "./report";

export function Verdicts({ name, outcome }: { name: string; outcome: Outcome }) {
  const verdicts = [
    { lacks: outcome.evidence_lacks, good: "evidence found", bad: "evidence missed" },
    { lacks: outcome.answer_lacks, good: "right", bad: "not right" },
  ];
  return (
    <span className={layout.row}>
      <span className={layout.muted}>{name}</span>
      {verdicts.map(
        ({ lacks, good, bad }) =>
          lacks && (
            <Badge key={good} tone={lacks.length ? "danger" : "accent"}>
              {lacks.length ? bad : good}
            </Badge>
          ),
      )}
    </span>
  );
}
