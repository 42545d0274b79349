import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Failure } from "./Failure";

interface Props {
  title: string;
  description?: ReactNode;
  verb: string;
  danger?: boolean;
  action: () => Promise<unknown>;
  onClose: () => void;
  /** The fields that the action takes. */
  children?: ReactNode;
}

/** Closes once its action has succeeded, and otherwise stays, with the reason. */
export function ConfirmDialog({ verb, danger, action, children, ...dialog }: Props) {
  const { mutate, isPending, error } = useMutation({ mutationFn: action, onSuccess: dialog.onClose });
  const actions = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" variant={danger ? "danger" : "primary"} disabled={isPending}>
        {isPending ? "Working…" : verb}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} onSubmit={mutate} actions={actions}>
      {children}
      <Failure error={error} />
    </Dialog>
  );
}
