/** What is charted, and how each figure is read from a side's totals. */

import { formatCost, formatCount, formatSeconds } from "@/format";
import { costOf, type Totals } from "./report";

export interface Reading {
  value: number;
  label: string;
  /** What a full bar stands for. Without it, the larger of the two values. */
  most?: number;
}

export interface Measure {
  title: string;
  read: (totals: Totals) => Reading;
}

const count = (value: number): Reading => ({ value, label: formatCount(value) });
const time = (value: number): Reading => ({ value, label: formatSeconds(value) });
const cost = (usd: number | null): Reading => ({ value: usd ?? 0, label: formatCost(usd) });
const share = (value: number, most: number, none: string): Reading => ({
  value,
  most,
  label: most ? `${formatCount(value)} of ${formatCount(most)}` : none,
});
const score = ({ passed, of }: Totals["answers_right"]) => share(passed, of, "not scored");
const tokens = (usage: Totals["asking"]["model"]) => count(usage.input_tokens + usage.output_tokens);

export const RESULTS: Measure[] = [
  { title: "Evidence found", read: (totals) => score(totals.evidence_found) },
  { title: "Answers right", read: (totals) => score(totals.answers_right) },
  { title: "Citations verified by code", read: (totals) => share(totals.citations_verified, totals.citations, "none") },
  { title: "Evidence, mean tokens", read: (totals) => count(totals.mean_evidence_tokens) },
  { title: "Answer, mean words", read: (totals) => count(totals.mean_answer_words) },
  { title: "Latency, median", read: (totals) => time(totals.median_seconds) },
];

export function effortMeasures(stage: "indexing" | "asking"): Measure[] {
  return [
    { title: "Time", read: (totals) => time(totals[stage].seconds) },
    { title: "Model calls", read: (totals) => count(totals[stage].model.calls) },
    { title: "Embedding calls", read: (totals) => count(totals[stage].embedding.calls) },
    { title: "Cost", read: (totals) => cost(costOf(totals[stage])) },
    { title: "Model tokens", read: (totals) => tokens(totals[stage].model) },
    { title: "Embedding tokens", read: (totals) => tokens(totals[stage].embedding) },
  ];
}
