import clsx from "clsx";
import type { ComponentProps } from "react";
import styles from "./controls.module.css";

export function Checkbox({ className, ...props }: ComponentProps<"input">) {
  return <input type="checkbox" className={clsx(styles.checkbox, className)} {...props} />;
}
