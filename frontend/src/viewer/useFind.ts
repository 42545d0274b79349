import { useEffect, useEffectEvent, useState } from "react";
import { useMatches } from "@/api/structure";
import type { Document } from "@/api/types";
import type { Target } from "./target";

const TYPING_REST_MS = 200;

export type Find = ReturnType<typeof useFind>;

/** The server does the looking: it has the text of every page, scans included, and the browser of only a few. */
export function useFind(document: Document, page: number, onFound: (target: Target) => void) {
  const [text, setText] = useState<string | null>(null);
  const [settled, setSettled] = useState("");
  const [index, setIndex] = useState(0);
  const query = useMatches(document, text === null ? "" : settled);
  const matches = query.data?.items;

  function show(place: number) {
    if (!matches?.length) return;
    const wrapped = (place + matches.length) % matches.length;
    const match = matches[wrapped]!;
    setIndex(wrapped);
    onFound(match);
  }

  const showNearest = useEffectEvent(() => show(Math.max(matches?.findIndex((match) => match.page >= page) ?? 0, 0)));

  useEffect(() => {
    const timer = setTimeout(() => setSettled(text?.trim() ?? ""), TYPING_REST_MS);
    return () => clearTimeout(timer);
  }, [text]);
  useEffect(() => {
    const frame = requestAnimationFrame(() => showNearest());
    return () => cancelAnimationFrame(frame);
  }, [matches]);

  return { text, setText, query, matches: matches ?? [], index, step: (by: number) => show(index + by) };
}
