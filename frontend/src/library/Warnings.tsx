import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { Document } from "@/api/types";
import { formatCount } from "@/format";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Notice } from "@/ui/Notice";

export function Warnings({ document: { name, warnings } }: { document: Document }) {
  const [open, setOpen] = useState(false);
  if (!warnings.length) return null;
  return (
    <>
      <Button small variant="quiet" title={warnings.join("\n")} onClick={() => setOpen(true)}>
        <TriangleAlert color="var(--warning)" />
        {formatCount(warnings.length, "warning")}
      </Button>
      {open && (
        <Dialog title={name} onClose={() => setOpen(false)}>
          {warnings.map((warning) => (
            <Notice key={warning} tone="warning">
              {warning}
            </Notice>
          ))}
        </Dialog>
      )}
    </>
  );
}
