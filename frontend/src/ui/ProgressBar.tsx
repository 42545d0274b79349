import styles from "./ProgressBar.module.css";

export function ProgressBar({ label, percent }: { label: string; percent: number }) {
  return (
    <div role="progressbar" aria-label={label} aria-valuenow={Math.round(percent)} className={styles.track}>
      <div className={styles.done} style={{ width: `${percent}%` }} />
    </div>
  );
}
