import { useLayoutEffect, useRef } from "react";

const NEAR_THE_END_PIXELS = 40;

/** Keeps the end of a growing log in sight, unless the reader has scrolled up. */
export function useFollowing(content: unknown) {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [content]);
  return {
    scroller,
    follow: () => void (following.current = true),
    onScroll: () => {
      const { scrollHeight, scrollTop, clientHeight } = scroller.current!;
      following.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PIXELS;
    },
  };
}
