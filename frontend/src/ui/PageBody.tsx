import clsx from "clsx";
import type { ReactNode } from "react";
import styles from "./PageBody.module.css";

interface Props {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  narrow?: boolean;
  wide?: boolean;
  children: ReactNode;
}

/** A screen's heading and its column of content. */
export function PageBody({ title, subtitle, actions, narrow, wide, children }: Props) {
  return (
    <div className={clsx(styles.page, narrow && styles.narrow, wide && styles.wide)}>
      <div className={styles.heading}>
        <div>
          <h1>{title}</h1>
          {subtitle && <p>{subtitle}</p>}
        </div>
        {actions && <div className={styles.actions}>{actions}</div>}
      </div>
      {children}
    </div>
  );
}
