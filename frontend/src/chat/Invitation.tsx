import { MessageSquareQuote } from "lucide-react";
import Link from "next/link";
import { useSettings } from "@/api/settings";
import { EmptyState } from "@/ui/EmptyState";
import styles from "./Chat.module.css";

export function Invitation({ suggestion, onAsk }: { suggestion?: string; onAsk: (question: string) => void }) {
  const detail =
    useSettings().data?.has_model === false ? (
      <>
        No model is set, so an answer quotes the best passages. <Link href="/settings/">Add a model</Link> for written
        answers.
      </>
    ) : (
      "Every answer cites its passages. Click a citation to see it on its page."
    );
  return (
    <EmptyState icon={<MessageSquareQuote />} title="Ask a question" detail={detail}>
      {suggestion && (
        <button className={styles.suggestion} onClick={() => onAsk(suggestion)}>
          {suggestion}
        </button>
      )}
    </EmptyState>
  );
}
