import { useMemo } from "react";
import type { TreeNode } from "@/api/types";
import layout from "@/ui/layout.module.css";
import { relatedTo } from "./links";
import styles from "./LinksPanel.module.css";

interface Props {
  node: TreeNode;
  all: TreeNode[];
  onOpen: (node: TreeNode) => void;
}

/** The links of the section that the reader is in. */
export function LinksPanel({ node, all, onOpen }: Props) {
  const groups = useMemo(() => relatedTo(node, all), [node, all]);
  return (
    <section aria-label="Links" tabIndex={0} className={styles.panel}>
      <h2 className={layout.oneLine}>{node.label ?? node.title}</h2>
      {!groups.length && <p>No references to it or from it.</p>}
      {groups.map(([heading, related]) => (
        <div key={heading} role="group" aria-label={heading}>
          <h3>{heading}</h3>
          {related.map(({ words, node: target, note }, place) => (
            <button key={place} disabled={!target} title={target?.title} onClick={() => target && onOpen(target)}>
              {words}
              {note && <em> · {note}</em>}
            </button>
          ))}
        </div>
      ))}
    </section>
  );
}
