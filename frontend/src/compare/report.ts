/** The report that `leafwise compare` writes: src/leafwise/compare/report.py. */

import { amount, flag, list, object, orNull, ShapeError, text } from "./shape";

const FORMAT = "leafwise-compare/1";
const MOST_MEGABYTES = 50;
const REMEDY = "Make one with leafwise compare --out.";

export const SIDES = ["leafwise", "classic"] as const;
export const SIDE_NAMES = { leafwise: "Leafwise", classic: "Classic RAG" };

const usage = object({ calls: amount, input_tokens: amount, output_tokens: amount, cost_usd: orNull(amount) });
const effort = object({ seconds: amount, model: usage, embedding: usage });
const score = object({ passed: amount, of: amount });
const outcome = object({
  answer: text,
  mode: text,
  citations: list(object({ number: amount, place: text, verified: flag })),
  evidence_tokens: amount,
  evidence_lacks: orNull(list(text)),
  answer_lacks: orNull(list(text)),
  effort,
  warnings: list(text),
});
const totals = object({
  evidence_found: score,
  answers_right: score,
  citations: amount,
  citations_verified: amount,
  mean_evidence_tokens: amount,
  mean_answer_words: amount,
  median_seconds: amount,
  indexing: effort,
  asking: effort,
});
const report = object({
  files: list(text),
  pages: amount,
  answer_model: orNull(text),
  embedding_model: text,
  totals: object({ leafwise: totals, classic: totals }),
  questions: list(object({ question: text, leafwise: outcome, classic: outcome })),
});

export type Report = ReturnType<typeof report>;
export type Totals = ReturnType<typeof totals>;
export type Outcome = ReturnType<typeof outcome>;
export type Effort = ReturnType<typeof effort>;

export async function readReport(file: File): Promise<Report> {
  if (file.size > MOST_MEGABYTES * 1e6) {
    throw new Error(`${file.name} is over ${MOST_MEGABYTES} MB, which is too large to be a report. ${REMEDY}`);
  }
  const json = await file.text();
  try {
    const value = JSON.parse(json) as { format?: unknown } | null;
    if (value?.format !== FORMAT) throw new ShapeError(`its format is not ${FORMAT}`);
    return report(value, "");
  } catch (error) {
    const cause = error instanceof ShapeError ? error.message : "it is not JSON";
    throw new Error(`${file.name} is not a comparison report: ${cause}. ${REMEDY}`);
  }
}

export function costOf({ model, embedding }: Effort): number | null {
  return model.cost_usd === null || embedding.cost_usd === null ? null : model.cost_usd + embedding.cost_usd;
}
