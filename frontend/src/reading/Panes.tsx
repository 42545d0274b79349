import clsx from "clsx";
import { Fragment, type ReactNode } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import styles from "./Panes.module.css";
import { PaneTabs } from "./PaneTabs";
import { type Pane, PANES, type PaneState } from "./usePanes";

/** The same elements serve as columns and as tabs, so that turning a phone loses no answer or draft. */
export function Panes({ panes, contents }: { panes: PaneState; contents: Record<Pane, ReactNode> }) {
  return (
    <>
      {panes.narrow && <PaneTabs panes={panes} />}
      <Group className={clsx(styles.panes, panes.narrow && styles.stacked)} {...panes.group}>
        {PANES.map(({ pane, name, ...sizes }, place) => (
          <Fragment key={pane}>
            {place > 0 && (
              <Separator className={styles.separator} aria-label={`Resize ${PANES[place - 1]?.name} and ${name}`} />
            )}
            <Panel id={pane} collapsible panelRef={panes.handles[pane]} inert={!panes.isShown(pane)} {...sizes}>
              <div
                id={`${pane}-pane`}
                role={panes.narrow ? "tabpanel" : "group"}
                aria-label={name}
                className={styles.pane}
              >
                {contents[pane]}
              </div>
            </Panel>
          </Fragment>
        ))}
      </Group>
    </>
  );
}
