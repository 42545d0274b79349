import type { ReactNode } from "react";
import layout from "@/ui/layout.module.css";
import styles from "./Account.module.css";

interface Props {
  name: string;
  facts: (string | false | null)[];
  /** Its badges and controls. */
  children: ReactNode;
}

/** One key or user, in a list. */
export function Row({ name, facts, children }: Props) {
  return (
    <li className={styles.row}>
      <div>
        <strong>{name}</strong>
        <span className={layout.muted}>{facts.filter(Boolean).join(" · ")}</span>
      </div>
      {children}
    </li>
  );
}
