import clsx from "clsx";
import type { ComponentProps } from "react";
import styles from "./Badge.module.css";
import tones from "./tones.module.css";

export type Tone = "neutral" | "accent" | "warning" | "danger";

export function Badge({ tone = "neutral", className, ...props }: ComponentProps<"span"> & { tone?: Tone }) {
  return <span className={clsx(styles.badge, tones[tone], className)} {...props} />;
}
