import { MessageSquareQuote } from "lucide-react";
import Link from "next/link";
import { useHasModel, useIsAdmin } from "@/api/session";
import { EmptyState } from "@/ui/EmptyState";
import styles from "./Chat.module.css";

export function Invitation({ suggestion, onAsk }: { suggestion?: string; onAsk: (question: string) => void }) {
  const remedy = useIsAdmin() ? <Link href="/settings/">Add a model</Link> : "Ask an admin to add a model";
  const detail =
    useHasModel() === false ? (
      <>No model is set, so an answer quotes the best passages. {remedy} for written answers.</>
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
