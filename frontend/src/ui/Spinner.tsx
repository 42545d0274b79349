import { LoaderCircle } from "lucide-react";
import styles from "./Spinner.module.css";

/** A wait always has words. */
export function Spinner({ label }: { label: string }) {
  return (
    <span role="status" className={styles.spinner}>
      <LoaderCircle />
      {label}
    </span>
  );
}
