import { formatCount } from "@/format";
import { Badge } from "@/ui/Badge";
import layout from "@/ui/layout.module.css";
import type { Review } from "./reviews";

export function ReviewState({ review: { status, progress, cells } }: { review: Review }) {
  return (
    <span className={layout.row}>
      {status === "running" && <Badge>Running, {progress}%</Badge>}
      {status === "cancelled" && <Badge>Cancelled</Badge>}
      {status === "done" && !cells.failed && <Badge tone="accent">Done</Badge>}
      {!!cells.failed && <Badge tone="danger">{formatCount(cells.failed)} failed</Badge>}
      {!!cells.outdated && <Badge tone="warning">{formatCount(cells.outdated)} outdated</Badge>}
    </span>
  );
}
