import styles from "./Compare.module.css";
import type { Measure } from "./measures";
import { type Report, SIDE_NAMES, SIDES } from "./report";

/** One measure, as a bar for each side. */
export function PairChart({ measure, totals }: { measure: Measure; totals: Report["totals"] }) {
  const readings = SIDES.map((side) => ({ side, ...measure.read(totals[side]) }));
  const highest = Math.max(...readings.map(({ value }) => value));
  return (
    <figure className={styles.chart} aria-label={measure.title}>
      <figcaption>{measure.title}</figcaption>
      {readings.map(({ side, value, label, most = highest }) => (
        <div key={side} className={styles.reading}>
          <span>{SIDE_NAMES[side]}</span>
          <div className={styles.track}>
            <div className={styles[side]} style={{ width: value ? `max(2px, ${(100 * value) / most}%)` : 0 }} />
          </div>
          <span>{label}</span>
        </div>
      ))}
    </figure>
  );
}
