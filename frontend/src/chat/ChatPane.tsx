import type { ChosenNode, Citation } from "@/api/types";

interface Props {
  /** The documents being asked. Null is the whole library. */
  docIds: number[] | null;
  conversationId?: number | null;
  /** The key of the citation on show. */
  activeCitation?: string | null;
  onConversationChange: (id: number | null, docIds?: number[] | null) => void;
  onOpenCitation: (citation: Citation, key: string) => void;
  onChosenNodes: (nodes: ChosenNode[]) => void;
  onOpenNode: (docId: number, nodeId: string) => void;
}

export function ChatPane({ conversationId }: Props) {
  return <section aria-label="Chat">{conversationId}</section>;
}
