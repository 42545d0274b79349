import type { TreeNode } from "@/api/types";
import type { Position } from "@/viewer/target";

/** Every node, in reading order. */
export function flatten(nodes: TreeNode[], into: TreeNode[] = []): TreeNode[] {
  for (const node of nodes) {
    into.push(node);
    flatten(node.nodes, into);
  }
  return into;
}

export function depthOf(id: string): number {
  return id.split(".").length;
}

/** From the top down. */
export function ancestorsOf(id: string): string[] {
  const parts = id.split(".");
  return parts.slice(1).map((_, place) => parts.slice(0, place + 1).join("."));
}

export function unfolded(nodes: TreeNode[], isOpen: (id: string) => boolean, into: TreeNode[] = []): TreeNode[] {
  for (const node of nodes) {
    into.push(node);
    if (isOpen(node.id)) unfolded(node.nodes, isOpen, into);
  }
  return into;
}

/** The nodes that hold every word, with their ancestors. */
export function filtered(all: TreeNode[], filter: string): TreeNode[] {
  const words = filter.toLowerCase().split(/\s+/);
  const matching = all.filter((node) => {
    const text = `${node.label ?? ""} ${node.title} ${node.summary ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const kept = new Set(matching.flatMap((node) => [...ancestorsOf(node.id), node.id]));
  return all.filter((node) => kept.has(node.id));
}

/** The last node to have begun. */
export function nodeAt(all: TreeNode[], { page, top }: Position): TreeNode | undefined {
  return all.findLast((node) => node.start_index < page || (node.start_index === page && (node.top ?? 0) <= top + 1));
}
