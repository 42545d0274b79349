import type { Citation } from "@/api/types";

export function useCitation(conversationId?: number | null, key?: string | null): Citation | undefined {
  return void [conversationId, key];
}
