import clsx from "clsx";
import type { ComponentProps } from "react";
import styles from "./controls.module.css";

export function Select({ className, ...props }: ComponentProps<"select">) {
  return <select className={clsx(styles.input, className)} {...props} />;
}
