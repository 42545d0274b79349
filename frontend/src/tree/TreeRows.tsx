import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import type { TreeNode } from "@/api/types";
import { ancestorsOf } from "./rows";
import styles from "./Tree.module.css";
import { rowId, TreeRow } from "./TreeRow";

const ROW_PIXELS = 30;

interface Props {
  rows: TreeNode[];
  paged: boolean;
  /** The section that the reader is in. */
  current?: string;
  reasons: Map<string, string>;
  onOpen: (node: TreeNode) => void;
  onFold: (id: string, open: boolean) => void;
}

/** An ARIA tree that holds only the rows in sight, so focus stays on the tree and a cursor marks the row. */
export function TreeRows({ rows, paged, current, reasons, onOpen, onFold }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState<string>();
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: (place) => rows[place]!.id,
    estimateSize: () => ROW_PIXELS,
    overscan: 8,
    useFlushSync: false,
  });
  const placeOf = (id = "") => {
    const lineage = [...ancestorsOf(id), id];
    return rows.findLastIndex((row) => lineage.includes(row.id));
  };
  const isOpen = (place: number) => rows[place + 1]?.id.startsWith(`${rows[place]!.id}.`) ?? false;
  const here = placeOf(current);
  const at = Math.max(cursor ? placeOf(cursor) : here, 0);

  const follow = useEffectEvent(
    (id?: string) => placeOf(id) >= 0 && list.scrollToIndex(placeOf(id), { align: "auto" }),
  );
  const [firstChosen] = reasons.keys();
  useEffect(() => void follow(current), [current]);
  useEffect(() => void follow(firstChosen), [firstChosen]);

  function moveTo(place: number) {
    const within = Math.min(Math.max(place, 0), rows.length - 1);
    setCursor(rows[within]!.id);
    list.scrollToIndex(within, { align: "auto" });
  }

  function onKeyDown(event: KeyboardEvent) {
    const node = rows[at]!;
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => moveTo(at + 1),
      ArrowUp: () => moveTo(at - 1),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length),
      ArrowRight: () => (isOpen(at) ? moveTo(at + 1) : onFold(node.id, true)),
      ArrowLeft: () => (isOpen(at) ? onFold(node.id, false) : moveTo(placeOf(ancestorsOf(node.id).at(-1) ?? node.id))),
      Enter: () => onOpen(node),
      " ": () => onOpen(node),
    };
    if (!(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]!();
  }

  const items = list.getVirtualItems();
  return (
    <div
      ref={scroller}
      role="tree"
      aria-label="Sections"
      aria-activedescendant={items.some((item) => item.index === at) ? rowId(rows[at]!) : undefined}
      tabIndex={0}
      data-paged={paged}
      className={styles.tree}
      onKeyDown={onKeyDown}
      onBlur={() => setCursor(undefined)}
    >
      <div className={styles.rows} style={{ height: list.getTotalSize() }}>
        {items.map(({ index, key, start }) => (
          <div key={key} ref={list.measureElement} data-index={index} style={{ translate: `0 ${start}px` }}>
            <TreeRow
              node={rows[index]!}
              open={isOpen(index)}
              current={index === here}
              cursor={index === at}
              reason={reasons.get(rows[index]!.id)}
              onOpen={onOpen}
              onFold={onFold}
            />
          </div>
        ))}
      </div>
    </div>
  );
}
