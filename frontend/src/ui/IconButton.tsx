import clsx from "clsx";
import type { ReactNode } from "react";
import { Button, type ButtonProps } from "./Button";
import styles from "./Button.module.css";

export function IconButton({ label, icon, className, ...props }: ButtonProps & { label: string; icon: ReactNode }) {
  return (
    <Button variant="quiet" aria-label={label} title={label} className={clsx(styles.square, className)} {...props}>
      {icon}
    </Button>
  );
}
