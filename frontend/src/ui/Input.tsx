import clsx from "clsx";
import type { ComponentProps } from "react";
import styles from "./controls.module.css";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input className={clsx(styles.input, className)} {...props} />;
}
