import { AnswerText } from "@/chat/AnswerText";
import { formatCost, formatCount, formatSeconds } from "@/format";
import layout from "@/ui/layout.module.css";
import { Notice } from "@/ui/Notice";
import styles from "./Compare.module.css";
import { costOf, type Outcome } from "./report";

// A report holds no documents, so its markers stay text and open nothing.
const UNLINKED = { citations: [], isActive: () => false, onOpenCitation: () => {} };

export function OutcomeView({ name, outcome }: { name: string; outcome: Outcome }) {
  const { answer, mode, effort, citations, warnings } = outcome;
  const facts = [
    mode,
    formatSeconds(effort.seconds),
    `${formatCount(outcome.evidence_tokens, "token")} of evidence`,
    formatCost(costOf(effort)),
  ];
  const gaps = [
    ...(outcome.evidence_lacks ?? []).map((lack) => `The evidence lacks “${lack}”`),
    ...(outcome.answer_lacks ?? []).map((lack) => `The answer lacks “${lack}”`),
  ];
  return (
    <div className={layout.stack}>
      <div>
        <h3>{name}</h3>
        <p className={layout.muted}>{facts.join(" · ")}</p>
      </div>
      {gaps.length + warnings.length > 0 && (
        <Notice tone="warning">
          {[...gaps, ...warnings].map((line, index) => (
            <p key={index}>{line}</p>
          ))}
        </Notice>
      )}
      <div className={styles.answer} tabIndex={0} role="group" aria-label={`${name}’s answer`}>
        <AnswerText text={answer} {...UNLINKED} />
      </div>
      <ul className={`${layout.list} ${layout.muted}`}>
        {citations.map(({ number, place, verified }, index) => (
          <li key={index}>{`[${number}] ${place}${verified ? " (verified)" : ""}`}</li>
        ))}
      </ul>
    </div>
  );
}
