import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Leaf } from "lucide-react";
import type { ReactNode } from "react";
import { SESSION_KEY } from "@/api/session";
import { Button } from "@/ui/Button";
import { Failure } from "@/ui/Failure";
import layout from "@/ui/layout.module.css";
import styles from "./Account.module.css";

interface Props {
  title: string;
  detail?: string;
  verb: string;
  enter: () => Promise<unknown>;
  /** The form's fields. */
  children: ReactNode;
  otherWay?: ReactNode;
}

/** A whole page with one form, which signs its user in. */
export function Entrance({ title, detail, verb, enter, children, otherWay }: Props) {
  const queries = useQueryClient();
  const { mutate, isPending, error } = useMutation({
    mutationFn: enter,
    onSuccess: () => queries.invalidateQueries({ queryKey: SESSION_KEY }),
  });
  return (
    <main className={styles.entrance}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          mutate();
        }}
      >
        <header>
          <Leaf />
          <h1>{title}</h1>
          {detail && <p className={layout.muted}>{detail}</p>}
        </header>
        {children}
        <Failure error={error} />
        <Button type="submit" variant="primary" disabled={isPending}>
          {verb}
        </Button>
        {otherWay}
      </form>
    </main>
  );
}
