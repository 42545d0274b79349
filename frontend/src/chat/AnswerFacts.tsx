import type { Answer } from "@/api/types";
import { formatCost, formatCount, formatSeconds } from "@/format";
import { Badge } from "@/ui/Badge";
import styles from "./Exchange.module.css";

export function AnswerFacts({ answer: { seconds, usage, mode, cached } }: { answer: Answer }) {
  const tokens = `${usage.estimated ? "about " : ""}${formatCount(usage.input_tokens + usage.output_tokens, "token")}`;
  return (
    <div className={styles.facts}>
      {mode === "extractive" && <Badge title="The best passages, quoted. No model wrote this.">Extractive</Badge>}
      {cached && <Badge title="Asked before, so no model was called.">Cached</Badge>}
      {[formatSeconds(seconds), tokens, formatCost(usage.cost_usd)].join(" · ")}
    </div>
  );
}
