import { Failure } from "./Failure";
import styles from "./Pending.module.css";
import { Spinner } from "./Spinner";

interface Props {
  query: { error: Error | null; refetch: () => unknown };
  label: string;
}

/** Stands in for what a query has not delivered: the wait, or why it failed. */
export function Pending({ query, label }: Props) {
  return (
    <div className={styles.pending}>
      {query.error ? <Failure error={query.error} onRetry={query.refetch} /> : <Spinner label={label} />}
    </div>
  );
}
