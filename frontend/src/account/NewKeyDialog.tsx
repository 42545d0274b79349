import { useIsAdmin } from "@/api/session";
import type { Schemas } from "@/api/types";
import { ConfirmDialog } from "@/ui/ConfirmDialog";
import { Field } from "@/ui/Field";
import { Input } from "@/ui/Input";
import { Select } from "@/ui/Select";
import { useFields } from "./useFields";

interface Props {
  make: (key: Schemas["NewKey"]) => Promise<unknown>;
  onClose: () => void;
}

export function NewKeyDialog({ make, onClose }: Props) {
  const isAdmin = useIsAdmin();
  const [fields, bind] = useFields({ name: "", scope: "read" as Schemas["Key"]["scope"], days: "90" });
  return (
    <ConfirmDialog
      title="New key"
      verb="Make the key"
      action={() => make({ ...fields, days: Number(fields.days) || null })}
      onClose={onClose}
    >
      <Field label="Name" hint="What will use it.">
        <Input required maxLength={100} {...bind("name")} />
      </Field>
      <Field label="Scope">
        <Select {...bind("scope")}>
          <option value="read">Read: list, read and ask</option>
          <option value="write">Write: also add, change, share and delete</option>
          {isAdmin && <option value="admin">Admin: also settings, users and the audit log</option>}
        </Select>
      </Field>
      <Field label="Expires">
        <Select {...bind("days")}>
          <option value="30">In 30 days</option>
          <option value="90">In 90 days</option>
          <option value="365">In a year</option>
          <option value="">Never</option>
        </Select>
      </Field>
    </ConfirmDialog>
  );
}
