import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "./client";

export const SETTINGS_KEY = ["settings"];

export function useSettings() {
  return useQuery({ queryKey: SETTINGS_KEY, queryFn: () => unwrap(api.GET("/api/settings")) });
}
