import type { TreeNode } from "@/api/types";

export interface Related {
  words: string;
  /** Absent where the link leads out of the document, or nowhere. */
  node?: TreeNode;
  note?: string;
}

const NOTES = {
  outside: "another document",
  missing: "not found",
  reference: undefined,
  term: undefined,
  jump: undefined,
};

/** What a section points at, and what points at it, under a heading each. */
export function relatedTo(node: TreeNode, all: TreeNode[]): [string, Related[]][] {
  const outgoing = (terms: boolean) =>
    node.links
      .filter((link) => (link.kind === "term") === terms)
      .map(({ text, target, kind }) => ({ words: text, node: all.find(({ id }) => id === target), note: NOTES[kind] }));
  const incoming = all.flatMap((other) => {
    const link = other !== node && other.links.find(({ target }) => target === node.id);
    return link
      ? { words: other.label ?? other.title, node: other, note: link.overrides ? "changes it" : undefined }
      : [];
  });
  const groups: [string, Related[]][] = [
    ["Refers to", outgoing(false)],
    ["Terms", outgoing(true)],
    ["Referred to by", incoming.sort((a, b) => Number(!a.note) - Number(!b.note))],
  ];
  return groups.filter(([, related]) => related.length);
}
