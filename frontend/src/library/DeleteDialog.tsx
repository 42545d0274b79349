import { useQueryClient } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { forgetDocument } from "@/api/documents";
import type { Document } from "@/api/types";
import { formatCount } from "@/format";
import { ConfirmDialog } from "@/ui/ConfirmDialog";

export function DeleteDialog({ documents, onClose }: { documents: Document[]; onClose: () => void }) {
  const queries = useQueryClient();

  async function remove() {
    for (const { doc_id } of documents) {
      await unwrap(api.DELETE("/api/documents/{doc_id}", { params: { path: { doc_id } } }));
      forgetDocument(queries, doc_id);
    }
  }

  return (
    <ConfirmDialog
      title={`Delete ${documents.length === 1 ? documents[0]!.name : formatCount(documents.length, "document")}?`}
      description="The file, its text and its cached answers go for good. Conversations keep what they quoted."
      verb="Delete"
      danger
      action={remove}
      onClose={onClose}
    />
  );
}
