import { type ReactNode, useRef } from "react";
import { CopyButton } from "@/ui/CopyButton";
import styles from "./AnswerText.module.css";
import { asSpreadsheetText } from "./exporting";

function withoutChips(cell: HTMLElement): string {
  const copy = cell.cloneNode(true) as HTMLElement;
  for (const chip of copy.querySelectorAll("button")) chip.remove();
  return copy.textContent;
}

export function AnswerTable({ children }: { children?: ReactNode }) {
  const table = useRef<HTMLTableElement>(null);
  const text = () => asSpreadsheetText([...table.current!.rows].map((row) => [...row.cells].map(withoutChips)));
  return (
    <div className={styles.table}>
      <div tabIndex={0}>
        <table ref={table}>{children}</table>
      </div>
      <CopyButton label="Copy the table" text={text} />
    </div>
  );
}
