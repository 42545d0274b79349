import { useState } from "react";
import styles from "./Compare.module.css";
import { OutcomeView } from "./OutcomeView";
import { type Report, SIDE_NAMES, SIDES } from "./report";
import { Verdicts } from "./Verdicts";

/** The answers are rendered only while it is open, as a report may hold hundreds. */
export function QuestionRow({ row, startsOpen }: { row: Report["questions"][number]; startsOpen: boolean }) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details className={styles.question} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <bdi>{row.question}</bdi>
        <span className={styles.sides}>
          {SIDES.map((side) => (
            <Verdicts key={side} name={SIDE_NAMES[side]} outcome={row[side]} />
          ))}
        </span>
      </summary>
      {open && (
        <div className={styles.sides}>
          {SIDES.map((side) => (
            <OutcomeView key={side} name={SIDE_NAMES[side]} outcome={row[side]} />
          ))}
        </div>
      )}
    </details>
  );
}
