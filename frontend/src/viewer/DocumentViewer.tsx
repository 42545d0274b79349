import type { Box, Document } from "@/api/types";

export interface ViewerTarget {
  /** Physical, from 1. */
  page: number;
  boxes?: Box[];
  /** In points from the top of the page, as a node's `top` is. */
  top?: number | null;
}

export interface ViewerProps {
  document: Document;
  target: ViewerTarget | null;
  onPageChange?: (page: number) => void;
}

export function DocumentViewer({ document }: ViewerProps) {
  return <p>{document.name}</p>;
}
