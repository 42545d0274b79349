import { useMemo, useState } from "react";
import type { TreeNode } from "@/api/types";
import { ancestorsOf, depthOf, unfolded } from "./rows";

/** Levels start open for as long as they show no more rows than this. */
const FIRST_ROWS = 60;

function firstDepth(all: TreeNode[]): number {
  const depths = all.map((node) => depthOf(node.id)).sort((a, b) => a - b);
  return Math.max((depths[FIRST_ROWS] ?? Infinity) - 1, 1);
}

/** A branch is open if the reader opened it, or else if it is near the top or leads to one of `wanted`. */
export function useFolding(tree: TreeNode[], all: TreeNode[], wanted: string) {
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const depth = useMemo(() => firstDepth(all), [all]);
  const rows = useMemo(() => {
    const leading = new Set(wanted.split(" ").flatMap(ancestorsOf));
    return unfolded(tree, (id) => chosen[id] ?? (depthOf(id) < depth || leading.has(id)));
  }, [tree, chosen, depth, wanted]);
  return {
    rows,
    setOpen: (id: string, open: boolean) => setChosen({ ...chosen, [id]: open }),
    foldAll: () => setChosen(Object.fromEntries(tree.map((node) => [node.id, false]))),
  };
}
