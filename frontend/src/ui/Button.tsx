import clsx from "clsx";
import { Slot } from "radix-ui";
import type { ComponentProps } from "react";
import styles from "./Button.module.css";

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "plain" | "quiet" | "danger";
  small?: boolean;
  /** Styles its child, such as a link, instead of making a button. */
  asChild?: boolean;
}

export function Button({ variant = "plain", small, asChild, className, ...props }: ButtonProps) {
  const classes = clsx(styles.button, styles[variant], small && styles.small, className);
  return asChild ? (
    <Slot.Root className={classes} {...props} />
  ) : (
    <button type="button" className={classes} {...props} />
  );
}
