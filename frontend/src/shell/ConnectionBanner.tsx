import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { SESSION_KEY } from "@/api/session";
import { getSocket, listen } from "@/api/socket";
import { Notice } from "@/ui/Notice";

const RETRY_MS = 2000;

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
  // The server ends a socket whose user has left or has new rights, and such a socket does not come back by itself.
  useEffect(() => {
    if (!lost) return;
    const checkSession = () => void queries.invalidateQueries({ queryKey: SESSION_KEY }, { cancelRefetch: false });
    checkSession();
    const retrying = setInterval(() => {
      checkSession();
      if (!getSocket().active) getSocket().connect();
    }, RETRY_MS);
    return () => clearInterval(retrying);
  }, [lost, queries]);
  if (!lost) return null;
  return (
    <Notice tone="warning">The connection to Leafwise is lost. Reconnecting; this page will catch up by itself.</Notice>
  );
}
