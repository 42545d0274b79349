import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { formatCount } from "@/format";
import { Card } from "@/ui/Card";
import { Pending } from "@/ui/Pending";
import { Figures } from "./Figures";
import { LIVE } from "./live";

export function CacheCard() {
  const query = useQuery({ queryKey: ["cache"], queryFn: () => unwrap(api.GET("/api/cache")), ...LIVE });
  const stats = query.isError ? undefined : query.data;
  return (
    <Card title="Cache" detail="A hit is a question that was answered with no model call.">
      {stats ? (
        <Figures figures={{ Hits: formatCount(stats.hits), Misses: formatCount(stats.misses) }} />
      ) : (
        <Pending query={query} label="Loading the counts" />
      )}
    </Card>
  );
}
