import { type DragEvent, type ReactNode, useState } from "react";
import { droppedFiles } from "./files";
import styles from "./Library.module.css";

export function DropZone({ onFiles, children }: { onFiles: (files: File[]) => void; children: ReactNode }) {
  const [over, setOver] = useState(false);

  function onDragOver(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setOver(true);
  }

  function onDrop(event: DragEvent) {
    event.preventDefault();
    setOver(false);
    void droppedFiles(event.dataTransfer).then(onFiles);
  }

  return (
    <div className={styles.zone} onDragOver={onDragOver} onDrop={onDrop}>
      {children}
      {over && (
        <div className={styles.dropping} onDragLeave={() => setOver(false)}>
          Drop files or folders to add them
        </div>
      )}
    </div>
  );
}
