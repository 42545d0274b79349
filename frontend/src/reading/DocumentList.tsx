import { FileText } from "lucide-react";
import { useDocuments } from "@/api/documents";
import { Button } from "@/ui/Button";
import layout from "@/ui/layout.module.css";
import { Pending } from "@/ui/Pending";
import styles from "./ReadingView.module.css";
import type { Scope } from "./scope";

/** Stands where the tree would, until a document is open. */
export function DocumentList({ scope, onOpen }: { scope: Scope; onOpen: (doc_id: number) => void }) {
  const query = useDocuments();
  if (!query.data) return <Pending query={query} label="Loading the library" />;
  return (
    <nav aria-label="Documents being asked" className={styles.documents}>
      {query.data
        .filter(({ doc_id, version }) => version && (scope?.includes(doc_id) ?? true))
        .map(({ doc_id, name }) => (
          <Button key={doc_id} variant="quiet" onClick={() => onOpen(doc_id)}>
            <FileText />
            <span className={layout.oneLine}>{name}</span>
          </Button>
        ))}
    </nav>
  );
}
