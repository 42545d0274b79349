import { Fragment } from "react";
import type { Schemas } from "@/api/types";
import { cellsOf, type Marked, runsOf } from "./marking";
import styles from "./TextView.module.css";

export function TextBlock({ block, marks }: { block: Schemas["BlockView"]; marks: Marked[] }) {
  const { kind, text, top, depth, bold, header_rows } = block;
  const marked = (text: string, offset = 0) =>
    runsOf(text, offset, block.lead, marks).map(({ text, mark, lead }, place) => {
      const words = lead ? <strong>{text}</strong> : text;
      return mark ? (
        <mark key={place} data-mark={mark}>
          {words}
        </mark>
      ) : (
        <Fragment key={place}>{words}</Fragment>
      );
    });

  if (kind === "table") {
    return (
      <div data-top={top} tabIndex={0} className={styles.table}>
        <table>
          <tbody>
            {cellsOf(text).map((cells, row) => {
              const Cell = row < header_rows ? "th" : "td";
              return (
                <tr key={row}>
                  {cells.map((cell) => (
                    <Cell key={cell.offset}>{marked(cell.text, cell.offset)}</Cell>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    );
  }
  const Tag = depth ? (`h${Math.min(depth + 1, 6)}` as "h2") : kind === "code" ? "pre" : "p";
  return (
    <Tag dir="auto" data-top={top} data-kind={kind}>
      {bold ? <strong>{marked(text)}</strong> : marked(text)}
    </Tag>
  );
}
