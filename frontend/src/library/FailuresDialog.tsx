import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import type { Document } from "@/api/types";
import { Dialog } from "@/ui/Dialog";
import layout from "@/ui/layout.module.css";
import { Pending } from "@/ui/Pending";

export function FailuresDialog({
  document: { doc_id, version },
  onClose,
}: {
  document: Document;
  onClose: () => void;
}) {
  const query = useQuery({
    queryKey: ["failures", doc_id, version],
    queryFn: () => unwrap(api.GET("/api/sites/{doc_id}/failures", { params: { path: { doc_id } } })),
  });
  return (
    <Dialog
      title="Pages that could not be read"
      description={query.data?.total === 0 && "There were none."}
      onClose={onClose}
    >
      {!query.data && <Pending query={query} label="Loading the list" />}
      {query.data?.items.map(({ url, reason }) => (
        <p key={url}>
          {url} <span className={layout.muted}>{reason}</span>
        </p>
      ))}
    </Dialog>
  );
}
