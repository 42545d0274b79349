import { useQuery } from "@tanstack/react-query";
import type { PDFDocumentProxy } from "pdfjs-dist";
import { useEffect } from "react";

const ASSETS = "/pdfjs/";
const RANGE_BYTES = 1 << 18;

let loading: ReturnType<typeof load> | undefined;

/** The legacy build, since the other needs a browser from the last few months. */
async function load() {
  const port = new Worker(`${ASSETS}pdf.worker.min.mjs`, { type: "module" });
  const pdfjs = await import("pdfjs-dist/legacy/build/pdf.mjs");
  return { pdfjs, worker: pdfjs.PDFWorker.create({ port }) };
}

/** pdf.js and its one worker. Call it early: they take as long to start as a document does to open. */
export function loadPdfjs() {
  return (loading ??= load());
}

async function open(url: string, signal: AbortSignal): Promise<PDFDocumentProxy> {
  const { pdfjs, worker } = await loadPdfjs();
  signal.throwIfAborted();
  const task = pdfjs.getDocument({
    url,
    worker,
    rangeChunkSize: RANGE_BYTES,
    cMapUrl: `${ASSETS}cmaps/`,
    iccUrl: `${ASSETS}iccs/`,
    standardFontDataUrl: `${ASSETS}standard_fonts/`,
    // A machine without Times would otherwise squeeze some other font into its widths.
    useSystemFonts: false,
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
