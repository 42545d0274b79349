import type { PDFDocumentProxy } from "pdfjs-dist";
import { type CSSProperties, memo, useEffect, useRef, useState } from "react";
import styles from "./PdfPage.module.css";
import { loadPdfjs } from "./usePdf";

/** Phones refuse a larger canvas. */
const MAX_PIXELS = 1 << 24;
/** A page that is only scrolled past, or a size that is only dragged through, is not worth drawing. */
const REST_MS = 40;

interface Props {
  pdf: PDFDocumentProxy;
  number: number;
  /** In pixels. */
  width: number;
}

async function draw({ pdf, number, width }: Props, holder: HTMLElement, signal: AbortSignal) {
  const [{ pdfjs }, page] = await Promise.all([loadPdfjs(), pdf.getPage(number)]);
  signal.throwIfAborted();
  const viewport = page.getViewport({ scale: width / page.getViewport({ scale: 1 }).width });
  const sharpness = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (viewport.width * viewport.height)));
  const canvas = document.createElement("canvas");
  canvas.width = viewport.width * sharpness;
  canvas.height = viewport.height * sharpness;
  const painting = page.render({ canvas, viewport, transform: [sharpness, 0, 0, sharpness, 0, 0] });
  const container = Object.assign(document.createElement("div"), { className: styles.text });
  container.style.setProperty("--total-scale-factor", String(viewport.scale * viewport.userUnit));
  const text = new pdfjs.TextLayer({ textContentSource: page.streamTextContent(), container, viewport });
  signal.addEventListener("abort", () => {
    painting.cancel();
    text.cancel();
    page.cleanup();
  });
  // The old picture stays, stretched, until the new one is whole.
  await Promise.all([painting.promise, text.render()]);
  holder.replaceChildren(canvas, container);
}

/** A page's picture, under its selectable text. */
export const PdfPage = memo(function PdfPage({ pdf, number, width }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const [failed, setFailed] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const start = () =>
      draw({ pdf, number, width }, holder.current!, stop.signal).then(
        () => setFailed(false),
        () => stop.signal.aborted || setFailed(true),
      );
    const timer = setTimeout(start, REST_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [pdf, number, width]);
  const waiting = failed ? `"This page could not be drawn. Download the file to see it."` : `"Page ${number}"`;
  return <div ref={holder} className={styles.holder} style={{ "--waiting": waiting } as CSSProperties} />;
});
