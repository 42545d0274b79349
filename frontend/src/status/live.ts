/** For a query whose answer changes with no word from the socket. */
export const LIVE = { refetchInterval: 5000, staleTime: 0, retry: false };
