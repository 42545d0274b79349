import { skipToken, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { getSocket, listen, send } from "@/api/socket";
import { type ConversationState, type EventNotice, type Started, withEvent, withStarted } from "./conversation";

export function conversationQuery(conversation_id?: number) {
  return {
    queryKey: ["conversation", conversation_id],
    queryFn: conversation_id ? () => send<ConversationState>("watch", { conversation_id }) : skipToken,
    // Events keep it current while it is watched, and it is dropped as soon as it is not.
    staleTime: Infinity,
    gcTime: 0,
  } as const;
}

/** A conversation's state, kept current by the socket's events. */
export function useConversation(conversation_id?: number) {
  const queries = useQueryClient();
  useEffect(() => {
    if (!conversation_id) return;
    const { queryKey } = conversationQuery(conversation_id);
    const refetch = async () => {
      await queries.cancelQueries({ queryKey });
      await queries.invalidateQueries({ queryKey });
    };
    // Notices and the reply to `watch` come in one order, but the reply reaches the cache a few ticks after it arrives.
    const apply =
      <N extends { conversation_id: number }>(
        change: (state: ConversationState, notice: N) => ConversationState | undefined,
      ) =>
      async (notice: N) => {
        if (notice.conversation_id !== conversation_id) return;
        await queries
          .getQueryCache()
          .find({ queryKey })
          ?.promise?.catch(() => {});
        const state = queries.getQueryData<ConversationState>(queryKey);
        const changed = state && change(state, notice);
        if (changed) queries.setQueryData(queryKey, changed);
        else void queries.invalidateQueries({ queryKey }, { cancelRefetch: false });
      };
    const stop = listen({
      connect: refetch,
      question_started: apply<Started>(withStarted),
      question_event: apply<EventNotice>(withEvent),
    });
    return () => {
      stop();
      getSocket().emit("unwatch", { conversation_id });
    };
  }, [queries, conversation_id]);
  return useQuery(conversationQuery(conversation_id));
}
