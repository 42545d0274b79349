import { useInfiniteQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import type { Conversation } from "@/api/types";
import { formatDate } from "@/format";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import layout from "@/ui/layout.module.css";
import { Pending } from "@/ui/Pending";
import styles from "./Chat.module.css";

export function HistoryDialog({
  onOpen,
  onClose,
}: {
  onOpen: (conversation: Conversation) => void;
  onClose: () => void;
}) {
  const query = useInfiniteQuery({
    queryKey: ["conversations"],
    queryFn: ({ pageParam: offset }) => unwrap(api.GET("/api/conversations", { params: { query: { offset } } })),
    initialPageParam: 0,
    getNextPageParam: ({ offset, limit, total }) => (offset + limit < total ? offset + limit : null),
    gcTime: 0,
  });
  const conversations = query.data?.pages.flatMap((page) => page.items);
  return (
    <Dialog
      title="History"
      description={conversations?.length === 0 && "Conversations are kept here once you ask a question."}
      onClose={onClose}
    >
      {!conversations && <Pending query={query} label="Loading the history" />}
      <div className={styles.history}>
        {conversations?.map((conversation) => (
          <Button
            key={conversation.conversation_id}
            variant="quiet"
            onClick={() => {
              onOpen(conversation);
              onClose();
            }}
          >
            <span className={layout.oneLine}>{conversation.title || "Untitled"}</span>
            <span className={layout.muted}>{formatDate(conversation.updated_at)}</span>
          </Button>
        ))}
      </div>
      {query.hasNextPage && <Button onClick={() => void query.fetchNextPage()}>Show older</Button>}
    </Dialog>
  );
}
