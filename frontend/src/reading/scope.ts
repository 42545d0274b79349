import type { Address } from "./address";

/** The documents that a question goes to. Null is all of them, as in the API. */
export type Scope = number[] | null;

export function scopeOf({ id, docs }: Address): Scope {
  if (docs === "all") return null;
  return docs ?? (id === undefined ? null : [id]);
}

/** The address's part for showing `id` while asking `scope`. */
export function showing(id: number | undefined, scope: Scope): Pick<Address, "id" | "docs"> {
  const implied = scope?.length === 1 && scope[0] === id;
  return { id, docs: implied ? undefined : (scope ?? "all") };
}

/** What to show once the scope has changed: what was on show if it is still asked, or else the only one that is. */
export function shownWithin(scope: Scope, id: number | undefined): number | undefined {
  if (scope === null || (id !== undefined && scope.includes(id))) return id;
  return scope.length === 1 ? scope[0] : undefined;
}
