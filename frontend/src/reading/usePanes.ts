import { useState, useSyncExternalStore } from "react";
import { type Layout, useDefaultLayout, usePanelRef } from "react-resizable-panels";

export const PANES = [
  { pane: "tree", name: "Sections", defaultSize: "21%", minSize: 190 },
  { pane: "document", name: "Document", defaultSize: "47%", minSize: 320 },
  { pane: "chat", name: "Chat", defaultSize: "32%", minSize: 300 },
] as const;

export type Pane = (typeof PANES)[number]["pane"];
export type PaneState = ReturnType<typeof usePanes>;

/** Below this, three panes do not fit at their least widths. */
const NARROW = "(max-width: 860px)";

function onWidthChange(notify: () => void) {
  const media = matchMedia(NARROW);
  media.addEventListener("change", notify);
  return () => media.removeEventListener("change", notify);
}

/** Which panes are in sight: those not collapsed, or in a narrow window the chosen tab. */
export function usePanes(firstTab: Pane) {
  const narrow = useSyncExternalStore(
    onWidthChange,
    () => matchMedia(NARROW).matches,
    () => false,
  );
  const [tab, setTab] = useState(firstTab);
  const stored = useDefaultLayout({ id: "reading" });
  const [layout, setLayout] = useState<Layout | undefined>(stored.defaultLayout);
  const handles = { tree: usePanelRef(), document: usePanelRef(), chat: usePanelRef() };

  const isShown = (pane: Pane) => (narrow ? pane === tab : layout?.[pane] !== 0);
  const show = (pane: Pane) => (narrow ? setTab(pane) : handles[pane].current?.expand());
  const toggle = (pane: Pane) => (isShown(pane) ? handles[pane].current?.collapse() : show(pane));
  const onLayoutChanged: typeof stored.onLayoutChanged = (changed, meta) => {
    setLayout(changed);
    if (!matchMedia(NARROW).matches) stored.onLayoutChanged(changed, meta);
  };

  const group = { defaultLayout: stored.defaultLayout, onLayoutChanged, disabled: narrow };
  return { narrow, tab, isShown, show, toggle, handles, group };
}
