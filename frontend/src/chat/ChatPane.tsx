import { useMutation } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { send } from "@/api/socket";
import type { ChosenNode, Citation, Conversation } from "@/api/types";
import { Failure } from "@/ui/Failure";
import { Pending } from "@/ui/Pending";
import styles from "./Chat.module.css";
import { ChatBar } from "./ChatBar";
import { Composer } from "./Composer";
import { citationKey, exchangesOf, type Started } from "./conversation";
import { ExchangeView } from "./ExchangeView";
import { Invitation } from "./Invitation";
import { useConversation } from "./useConversation";
import { useFollowing } from "./useFollowing";

const NO_NODES: ChosenNode[] = [];

interface Props {
  /** The documents being asked. Null is the whole library. */
  docIds: number[] | null;
  conversationId?: number;
  /** The key of the citation on show. */
  activeCitation?: string;
  suggestion?: string;
  onStarted: (conversationId: number) => void;
  /** To an earlier conversation, or to a new one. */
  onSwitch: (conversation?: Conversation) => void;
  onOpenCitation: (citation: Citation, key: string) => void;
  onOpenNode: (node: ChosenNode) => void;
  onChosenNodes: (nodes: ChosenNode[]) => void;
}

export function ChatPane({ docIds, conversationId, activeCitation, suggestion, onChosenNodes, ...on }: Props) {
  const query = useConversation(conversationId);
  const exchanges = useMemo(() => (query.data ? exchangesOf(query.data) : []), [query.data]);
  const running = exchanges.find((exchange) => exchange.questionId);
  const { scroller, follow, onScroll } = useFollowing(exchanges);
  const ask = useMutation({
    mutationFn: (asked: { question: string; doc_ids: number[] | null }) =>
      send<Started>("ask", { ...asked, conversation_id: conversationId }),
    onMutate: follow,
    onSuccess: (started) => on.onStarted(started.conversation_id),
  });
  // It may have ended by itself meanwhile, which is as good.
  const stop = () => void send("cancel", { question_id: running?.questionId }).catch(() => {});

  const nodes = exchanges.at(-1)?.nodes;
  useEffect(() => onChosenNodes(nodes?.length ? nodes : NO_NODES), [nodes, onChosenNodes]);

  const busy = ask.isPending || !!running;
  return (
    <>
      <ChatBar conversation={query.data?.conversation} exchanges={exchanges} onSwitch={on.onSwitch} />
      <div
        ref={scroller}
        role="log"
        aria-label="Conversation"
        aria-busy={busy}
        tabIndex={0}
        className={styles.log}
        onScroll={onScroll}
      >
        {conversationId && !query.data ? (
          <Pending query={query} label="Opening the conversation" />
        ) : (
          !exchanges.length && (
            <Invitation suggestion={suggestion} onAsk={(question) => ask.mutate({ question, doc_ids: docIds })} />
          )
        )}
        {exchanges.map((exchange, place) => (
          <ExchangeView
            key={place}
            exchange={exchange}
            isActive={(number) => activeCitation === citationKey(place, number)}
            onOpenCitation={(citation, number) => on.onOpenCitation(citation, citationKey(place, number))}
            onOpenNode={on.onOpenNode}
            onRetry={busy ? undefined : () => ask.mutate({ question: exchange.question, doc_ids: exchange.docIds })}
          />
        ))}
      </div>
      <div className={styles.foot}>
        <Failure error={ask.error} />
        <Composer busy={busy} onAsk={(question) => ask.mutateAsync({ question, doc_ids: docIds })} onStop={stop} />
      </div>
    </>
  );
}
