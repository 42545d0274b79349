import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { formatCost, formatCount } from "@/format";
import layout from "@/ui/layout.module.css";

export function SpentToday() {
  const query = useQuery({
    queryKey: ["spending"],
    queryFn: () => unwrap(api.GET("/api/settings/spending")),
    staleTime: 0,
  });
  const spent = query.data?.in_all;
  return (
    spent && (
      <p className={layout.muted}>
        Spent today in all: {formatCost(spent.usd)}, and {formatCount(spent.tokens, "token")} with no known price.
      </p>
    )
  );
}
