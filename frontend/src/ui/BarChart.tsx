import styles from "./BarChart.module.css";

interface Props {
  title: string;
  bars: { label: string; value: number }[];
  format: (value: number) => string;
}

/** A series over time. Each bar tells its value on hover, and to a screen reader. */
export function BarChart({ title, bars, format }: Props) {
  const highest = Math.max(0, ...bars.map((bar) => bar.value));
  return (
    <figure className={styles.chart}>
      <figcaption>
        {title} <span>highest: {format(highest)}</span>
      </figcaption>
      <ol>
        {bars.map(({ label, value }) => (
          <li key={label} title={`${label}: ${format(value)}`} aria-hidden={!value}>
            <div style={{ height: value ? `max(2px, ${(100 * value) / highest}%)` : 0 }} />
            <span className="visually-hidden">{`${label}: ${format(value)}`}</span>
          </li>
        ))}
      </ol>
      <div className={styles.axis}>
        <span>{bars[0]?.label}</span>
        <span>{bars.at(-1)?.label}</span>
      </div>
    </figure>
  );
}
