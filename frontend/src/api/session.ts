import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "./client";

export const SESSION_KEY = ["session"];

export function useSession() {
  return useQuery({ queryKey: SESSION_KEY, queryFn: () => unwrap(api.GET("/api/session")) });
}

/** Without accounts everyone is. This only chooses what to show: the server decides what is allowed. */
export function useIsAdmin(): boolean {
  return useSession().data?.user?.is_admin ?? true;
}

/** Undefined until it is known. Anyone may ask this, while the settings are for admins. */
export function useHasModel(): boolean | undefined {
  return useQuery({ queryKey: ["me"], queryFn: () => unwrap(api.GET("/api/me")), staleTime: 0 }).data?.has_model;
}
