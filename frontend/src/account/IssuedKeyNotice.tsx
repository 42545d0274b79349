import type { Schemas } from "@/api/types";
import { CopyButton } from "@/ui/CopyButton";
import { Notice } from "@/ui/Notice";
import styles from "./Account.module.css";

export function IssuedKeyNotice({ issued }: { issued: Schemas["IssuedKey"] }) {
  return (
    <Notice tone="accent" action={<CopyButton label="Copy the key" text={() => issued.key} />}>
      Copy this key now, as it will not be shown again. The command line reads it from LEAFWISE_API_KEY.
      <code className={styles.key}>{issued.key}</code>
    </Notice>
  );
}
