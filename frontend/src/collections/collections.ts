import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { COLLECTIONS_KEY } from "@/api/documents";
import type { Document, Schemas } from "@/api/types";

export type Collection = Schemas["Collection"];
export type Role = Collection["role"];

export const ROLES: Record<Role, string> = { reader: "Reader", editor: "Editor", owner: "Owner" };

export function useCollections() {
  return useQuery({
    queryKey: COLLECTIONS_KEY,
    queryFn: async () => (await unwrap(api.GET("/api/collections", { params: { query: { limit: 1000 } } }))).items,
  });
}

export function useMembers(collection_id: number) {
  const params = { path: { collection_id } };
  return useQuery({
    queryKey: [...COLLECTIONS_KEY, collection_id, "members"],
    queryFn: async () => (await unwrap(api.GET("/api/collections/{collection_id}/members", { params }))).items,
    staleTime: 0,
  });
}

export function useCollectionOf(): (document: Document) => Collection | undefined {
  const collections = useCollections().data;
  return (document) => collections?.find((each) => each.collection_id === document.collection_id);
}

export function mayEdit(collection: Collection | undefined): boolean {
  return !!collection && collection.role !== "reader";
}

/** Two people can give the same name. */
export function labelOf({ name, is_own, named_by }: Collection): string {
  return is_own ? name : `${name} (${named_by})`;
}
