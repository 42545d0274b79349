import styles from "./Panes.module.css";
import { PANES, type PaneState } from "./usePanes";

export function PaneTabs({ panes }: { panes: PaneState }) {
  return (
    <div role="tablist" aria-label="Panes" className={styles.tabs}>
      {PANES.map(({ pane, name }) => (
        <button
          key={pane}
          role="tab"
          aria-selected={panes.tab === pane}
          aria-controls={`${pane}-pane`}
          onClick={() => panes.show(pane)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
