import clsx from "clsx";
import type { ComponentProps } from "react";
import styles from "./Toolbar.module.css";

/** The row of controls at the top of a pane. */
export function Toolbar({ className, ...props }: ComponentProps<"div">) {
  return <div className={clsx(styles.toolbar, className)} {...props} />;
}
