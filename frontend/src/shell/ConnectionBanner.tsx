import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { listen } from "@/api/socket";
import { Notice } from "@/ui/Notice";

export function ConnectionBanner() {
  const queries = useQueryClient();
  const [lost, setLost] = useState(false);
  useEffect(
    () =>
      listen({
        connect: () => {
          setLost(false);
          void queries.invalidateQueries({ predicate: (query) => query.state.status === "error" });
        },
        disconnect: () => setLost(true),
        connect_error: () => setLost(true),
      }),
    [queries],
  );
  if (!lost) return null;
  return (
    <Notice tone="warning">The connection to Leafwise is lost. Reconnecting; this page will catch up by itself.</Notice>
  );
}
