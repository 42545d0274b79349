/** All that the reading view shows is in its URL, so that reload, Back and a shared link work. */
export interface Address {
  /** The document on show. */
  id?: number;
  page?: number;
  conversation?: number;
  /** The documents being asked. Without it, the one on show. */
  docs?: number[] | "all";
  /** The highlighted citation, by its key within the conversation. */
  cite?: string;
  /** A passage to highlight that is in no conversation: its version, block, start and end, with dots between. */
  at?: string;
  /** A question to offer. */
  q?: string;
}

export function readingUrl(address: Address): string {
  const given = Object.entries(address).filter(([, value]) => value !== undefined);
  return `/doc/?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

export function parseAddress(query: Pick<URLSearchParams, "get">): Address {
  const docs = query.get("docs");
  const ids = (docs ?? "").split(",").flatMap((id) => positive(id) ?? []);
  return {
    id: positive(query.get("id")),
    page: positive(query.get("page")),
    conversation: positive(query.get("conversation")),
    docs: docs === "all" ? docs : ids.length ? ids : undefined,
    cite: query.get("cite") || undefined,
    at: query.get("at")?.match(/^\d+(\.\d+){3}$/)?.[0],
    q: query.get("q") || undefined,
  };
}

function positive(text: string | null): number | undefined {
  return text && /^[1-9]\d{0,14}$/.test(text) ? Number(text) : undefined;
}
