import { useQuery } from "@tanstack/react-query";
import type { Citation } from "@/api/types";
import { type ConversationState, exchangesOf } from "./conversation";
import { conversationQuery } from "./useConversation";

/** The citation that a `citationKey` names. */
export function useCitation(conversationId?: number, key?: string): Citation | undefined {
  const [place = 0, number = 0] = key?.split(".").map(Number) ?? [];
  const select = (state: ConversationState) => exchangesOf(state)[place - 1]?.citations[number - 1] ?? null;
  return useQuery({ ...conversationQuery(key ? conversationId : undefined), select }).data ?? undefined;
}
