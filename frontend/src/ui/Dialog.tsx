import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import styles from "./Dialog.module.css";
import { IconButton } from "./IconButton";

interface Props {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  /** With this the dialog is a form, and a submit button among the actions calls it. */
  onSubmit?: () => void;
  actions?: ReactNode;
  children?: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, onClose, onSubmit, actions, children }: Props) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={styles.scrim} />
        <Radix.Content
          className={styles.dialog}
          onCloseAutoFocus={() => opener?.focus()}
          {...(!description && { "aria-describedby": undefined })}
        >
          <form
            onSubmit={(event) => {
              event.preventDefault();
              event.stopPropagation();
              onSubmit?.();
            }}
          >
            <Radix.Title className={styles.title}>{title}</Radix.Title>
            {description && <Radix.Description className={styles.description}>{description}</Radix.Description>}
            {children}
            {actions && <div className={styles.actions}>{actions}</div>}
          </form>
          <div className={styles.close}>
            <IconButton label="Close" icon={<X />} onClick={onClose} />
          </div>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
