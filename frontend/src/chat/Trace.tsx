import type { ChosenNode, Schemas } from "@/api/types";
import { formatCount } from "@/format";
import styles from "./Exchange.module.css";

interface Props {
  nodes: ChosenNode[];
  steps: Schemas["TraceStep"][];
  onOpenNode: (node: ChosenNode) => void;
}

/** How the evidence was found. */
export function Trace({ nodes, steps, onOpenNode }: Props) {
  if (!nodes.length && !steps.length) return null;
  return (
    <details className={styles.trace}>
      <summary>Read {formatCount(nodes.length, "section")}</summary>
      <ul>
        {nodes.map((node) => (
          <li key={`${node.doc_id} ${node.node}`}>
            <button onClick={() => onOpenNode(node)}>{node.title}</button>
            {node.reason}
          </li>
        ))}
        {steps.map((step, place) => !step.node && <li key={place}>{step.detail}</li>)}
      </ul>
    </details>
  );
}
