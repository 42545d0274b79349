import { useQuery } from "@tanstack/react-query";
import type { PDFDocumentProxy } from "pdfjs-dist";
import { useEffect } from "react";

const ASSETS = "/pdfjs/";
const RANGE_BYTES = 1 << 18;

/** The legacy build, since the other needs a browser from the last few months. */
export async function loadPdfjs() {
  const pdfjs = await import("pdfjs-dist/legacy/build/pdf.mjs");
  pdfjs.GlobalWorkerOptions.workerSrc = `${ASSETS}pdf.worker.min.mjs`;
  return pdfjs;
}

async function open(url: string, signal: AbortSignal): Promise<PDFDocumentProxy> {
  const pdfjs = await loadPdfjs();
  signal.throwIfAborted();
  const task = pdfjs.getDocument({
    url,
    rangeChunkSize: RANGE_BYTES,
    cMapUrl: `${ASSETS}cmaps/`,
    iccUrl: `${ASSETS}iccs/`,
    standardFontDataUrl: `${ASSETS}standard_fonts/`,
    wasmUrl: `${ASSETS}wasm/`,
  });
  signal.addEventListener("abort", () => void task.destroy());
  return task.promise.catch((cause: Error) =>
    Promise.reject(new Error(`The pages could not be shown. ${cause.message}`)),
  );
}

/** Open for as long as the component that asked for it lasts. */
export function usePdf(url: string) {
  const query = useQuery({
    queryKey: ["pdf", url],
    queryFn: ({ signal }) => open(url, signal),
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
  });
  const pdf = query.data;
  useEffect(() => () => void pdf?.loadingTask.destroy(), [pdf]);
  return query;
}
