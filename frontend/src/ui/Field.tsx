import { cloneElement, type ReactElement, type ReactNode, useId } from "react";
import styles from "./controls.module.css";

interface Props {
  label: string;
  hint?: ReactNode;
  children: ReactElement<{ id?: string; "aria-describedby"?: string }>;
}

/** Ties a label and a line of explanation to one control. */
export function Field({ label, hint, children }: Props) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, "aria-describedby": hintId })}
      {hint && <p id={hintId}>{hint}</p>}
    </div>
  );
}
