import { MessageSquareQuote } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import type { Document } from "@/api/types";
import { mayEdit, useCollectionOf } from "@/collections/collections";
import { formatCount } from "@/format";
import { readingUrl } from "@/reading/address";
import { showing, shownWithin } from "@/reading/scope";
import { Button } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { EmptyState } from "@/ui/EmptyState";
import { Input } from "@/ui/Input";
import layout from "@/ui/layout.module.css";
import { Select } from "@/ui/Select";
import { DeleteDialog } from "./DeleteDialog";
import { DocumentRow } from "./DocumentRow";
import styles from "./Library.module.css";
import { matching, type Order, ORDERS } from "./listing";

const ROWS_AT_A_TIME = 200;

export function Shelf({ documents, isWhole }: { documents: Document[]; isWhole: boolean }) {
  const collectionOf = useCollectionOf();
  const [search, setSearch] = useState("");
  const [order, setOrder] = useState<Order>("Newest first");
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  const [ticked, setTicked] = useState(new Set<number>());
  const [deleting, setDeleting] = useState(false);
  const listed = matching(documents, search).sort(ORDERS[order]);
  const chosen = documents.filter((document) => ticked.has(document.doc_id));
  const mayDelete = chosen.length > 0 && chosen.every((document) => mayEdit(collectionOf(document)));
  const askable = (chosen.length || isWhole ? chosen : documents)
    .filter((document) => document.version)
    .map((document) => document.doc_id);
  const scope = askable.length ? askable : null;

  function tick(some: Document[], on: boolean) {
    const ids = new Set(some.map((document) => document.doc_id));
    setTicked(new Set(on ? [...ticked, ...ids] : [...ticked].filter((id) => !ids.has(id))));
  }

  return (
    <div className={styles.shelf}>
      <div className={styles.controls}>
        <Checkbox
          aria-label="Choose all that are listed"
          checked={listed.length > 0 && listed.every((document) => ticked.has(document.doc_id))}
          onChange={(event) => tick(listed, event.target.checked)}
        />
        <Input
          type="search"
          aria-label="Search the library"
          placeholder="Search the library"
          onChange={(event) => setSearch(event.target.value)}
        />
        <Select aria-label="Order" value={order} onChange={(event) => setOrder(event.target.value as Order)}>
          {Object.keys(ORDERS).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
        {mayDelete && <Button onClick={() => setDeleting(true)}>Delete {chosen.length}</Button>}
        <Button asChild>
          <Link prefetch={false} href={readingUrl(showing(shownWithin(scope, undefined), scope))}>
            <MessageSquareQuote />
            Ask {scope ? formatCount(scope.length, "document") : "all documents"}
          </Link>
        </Button>
      </div>
      <ul aria-label="Documents" className={layout.list}>
        {listed.slice(0, limit).map((document) => (
          <DocumentRow
            key={document.doc_id}
            document={document}
            collection={collectionOf(document)}
            ticked={ticked.has(document.doc_id)}
            onTick={(on) => tick([document], on)}
          />
        ))}
      </ul>
      {!listed.length && (
        <EmptyState
          title="No document matches"
          detail="This looks at names and titles. To look inside the documents, ask them."
        />
      )}
      {listed.length > limit && (
        <Button variant="quiet" onClick={() => setLimit(limit + ROWS_AT_A_TIME)}>
          Show more of the {formatCount(listed.length)}
        </Button>
      )}
      {deleting && <DeleteDialog documents={chosen} onClose={() => setDeleting(false)} />}
    </div>
  );
}
