import { useInfiniteQuery } from "@tanstack/react-query";

interface Page<Item> {
  items: Item[];
  total: number;
  offset: number;
}

/** A long list, fetched a page at a time, and afresh on every visit. */
export function usePages<Item>(name: string, fetchPage: (offset: number) => Promise<Page<Item>>) {
  return useInfiniteQuery({
    queryKey: [name],
    queryFn: ({ pageParam }) => fetchPage(pageParam),
    initialPageParam: 0,
    getNextPageParam: ({ items, total, offset }) => (offset + items.length < total ? offset + items.length : null),
    select: ({ pages }) => pages.flatMap((page) => page.items),
    staleTime: 0,
  });
}
