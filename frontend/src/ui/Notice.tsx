import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./Badge";
import styles from "./Notice.module.css";
import tones from "./tones.module.css";

const ICONS = { neutral: Info, accent: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

export function Notice({
  tone = "neutral",
  action,
  children,
}: {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}) {
  const Icon = ICONS[tone];
  return (
    <div role={tone === "danger" ? "alert" : "status"} className={clsx(styles.notice, tones[tone])}>
      <Icon />
      <div className={styles.text}>{children}</div>
      {action}
    </div>
  );
}
