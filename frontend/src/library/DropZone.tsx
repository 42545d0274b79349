import { type DragEvent, type ReactNode, useState } from "react";
import { droppedFiles } from "./files";
import styles from "./Library.module.css";

interface Props {
  /** Shown while files are held over the zone. */
  hint: string;
  onFiles: (files: File[]) => void;
  children: ReactNode;
}

export function DropZone({ hint, onFiles, children }: Props) {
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
          {hint}
        </div>
      )}
    </div>
  );
}
