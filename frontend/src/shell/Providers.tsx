"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { ThemeProvider } from "next-themes";
import { type ReactNode, useState } from "react";
import { ApiError } from "@/api/client";

const RETRIES = 2;

function worthRetrying(failures: number, error: Error): boolean {
  const refused = error instanceof ApiError && error.status >= 400 && error.status < 500;
  return !refused && failures < RETRIES;
}

// The server is often on this machine, so the browser's being offline says nothing about it.
const defaultOptions = {
  queries: { retry: worthRetrying, staleTime: 30_000, networkMode: "always" },
  mutations: { networkMode: "always" },
} as const;

export function Providers({ children }: { children: ReactNode }) {
  const [queries] = useState(() => new QueryClient({ defaultOptions }));
  return (
    <ThemeProvider attribute="data-theme">
      <QueryClientProvider client={queries}>{children}</QueryClientProvider>
    </ThemeProvider>
  );
}
