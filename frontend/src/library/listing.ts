import type { Document } from "@/api/types";

const names = new Intl.Collator(undefined, { numeric: true });

export const ORDERS = {
  "Newest first": (a, b) => b.doc_id - a.doc_id,
  "Oldest first": (a, b) => a.doc_id - b.doc_id,
  "By name": (a, b) => names.compare(a.name, b.name),
  "Longest first": (a, b) => (b.num_pages ?? 0) - (a.num_pages ?? 0),
  "Trouble first": (a, b) => trouble(b) - trouble(a),
} satisfies Record<string, (a: Document, b: Document) => number>;

export type Order = keyof typeof ORDERS;

function trouble({ error, warnings }: Document): number {
  return error ? 2 : Math.sign(warnings.length);
}

export function matching(documents: Document[], search: string): Document[] {
  const words = search.toLowerCase().split(/\s+/);
  return documents.filter(({ name, collection, card }) => {
    const text = [name, collection, card.title, card.subject, card.period].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
