import { Switch as Radix } from "radix-ui";
import styles from "./controls.module.css";

export function Switch(props: Radix.SwitchProps) {
  return (
    <Radix.Root className={styles.switch} {...props}>
      <Radix.Thumb className={styles.thumb} />
    </Radix.Root>
  );
}
