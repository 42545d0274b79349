import { isWorking } from "@/api/documents";
import type { Document } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { ProgressBar } from "@/ui/ProgressBar";
import styles from "./Library.module.css";

const WORDS = {
  queued: "Queued",
  reading: "Reading",
  building: "Building the tree",
  indexed: "Ready",
  failed: "Failed",
};

export function DocumentState({ document }: { document: Document }) {
  const { name, status, progress, summaries } = document;
  if (isWorking(document)) {
    return (
      <div className={styles.progress}>
        {WORDS[status]}, {progress}%
        <ProgressBar label={`Indexing ${name}`} percent={progress} />
      </div>
    );
  }
  return (
    <Badge tone={status === "failed" ? "danger" : "accent"}>
      {WORDS[status]}
      {summaries === "running" && ", summarising"}
    </Badge>
  );
}
