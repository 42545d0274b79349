"use client";

import { useMemo } from "react";
import { useDocument } from "@/api/documents";
import { ChatPane } from "@/chat/ChatPane";
import { DocumentViewer } from "@/viewer/DocumentViewer";
import { Panes } from "./Panes";
import styles from "./ReadingView.module.css";
import { scopeOf, showing } from "./scope";
import { useAddress } from "./useAddress";
import { usePanes } from "./usePanes";

export function ReadingView() {
  const { address, arrival, go, amend, scrolledTo } = useAddress();
  const panes = usePanes("chat");
  const document = useDocument(address.id ?? null).data;
  const scope = scopeOf(address);
  const target = useMemo(() => arrival.spot ?? { page: arrival.address.page ?? 1 }, [arrival]);
  const chat = (
    <ChatPane
      docIds={scope}
      conversationId={address.conversation ?? null}
      activeCitation={address.cite ?? null}
      onConversationChange={(id) => amend({ conversation: id ?? undefined })}
      onOpenCitation={({ doc_id, page, boxes }, cite) =>
        go({ ...showing(doc_id, scope), page: page ?? 1, cite }, { page: page ?? 1, boxes })
      }
      onChosenNodes={() => {}}
      onOpenNode={() => {}}
    />
  );
  const viewer = !!document?.version && (
    <DocumentViewer key={document.doc_id} document={document} target={target} onPageChange={scrolledTo} />
  );
  return (
    <div className={styles.view}>
      <Panes panes={panes} contents={{ tree: null, document: viewer, chat }} />
    </div>
  );
}
