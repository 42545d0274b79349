import { Download, RotateCw, Square, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { formatCount } from "@/format";
import { Button } from "@/ui/Button";
import { ConfirmDialog } from "@/ui/ConfirmDialog";
import { IconButton } from "@/ui/IconButton";
import { isRunning, type Review, useRefreshReviews } from "./reviews";

export function ReviewActions({ review }: { review: Review }) {
  const router = useRouter();
  const refresh = useRefreshReviews();
  const [asked, setAsked] = useState<"stop" | "retry" | "remove">();
  const { review_id, cells } = review;
  const params = { path: { review_id } };
  const left = cells.failed + cells.cancelled + cells.outdated;
  const dialogs = {
    stop: {
      title: "Stop this review?",
      description: "The cells that are answered stay, and you can ask for the rest later.",
      verb: "Stop",
      action: () => unwrap(api.POST("/api/reviews/{review_id}/cancel", { params })).then(refresh),
    },
    retry: {
      title: `Ask again for ${formatCount(left, "cell")}?`,
      description: "Only those that failed, were cancelled or are outdated are asked, and paid for.",
      verb: "Ask again",
      action: () => unwrap(api.POST("/api/reviews/{review_id}/retry", { params })).then(refresh),
    },
    remove: {
      title: "Delete this review?",
      description: "Its answers go for good. The documents stay.",
      verb: "Delete",
      danger: true,
      action: () => unwrap(api.DELETE("/api/reviews/{review_id}", { params })).then(() => router.replace("/reviews/")),
    },
  };
  return (
    <>
      {isRunning(review) && (
        <Button onClick={() => setAsked("stop")}>
          <Square /> Stop
        </Button>
      )}
      {!isRunning(review) && !!left && (
        <Button variant="primary" onClick={() => setAsked("retry")}>
          <RotateCw /> Retry {formatCount(left, "cell")}
        </Button>
      )}
      {["csv", "xlsx"].map((format) => (
        <Button key={format} asChild>
          <a download href={`/api/reviews/${review_id}/export?format=${format}`}>
            <Download /> {format.toUpperCase()}
          </a>
        </Button>
      ))}
      <IconButton label="Delete the review" icon={<Trash2 />} onClick={() => setAsked("remove")} />
      {asked && <ConfirmDialog {...dialogs[asked]} onClose={() => setAsked(undefined)} />}
    </>
  );
}
