import { io, type Socket } from "socket.io-client";
import { ApiError } from "./client";
import type { Problem } from "./types";

const ACKNOWLEDGEMENT_MS = 20_000;

let socket: Socket | undefined;

/** The one connection. It reconnects by itself, and each listener catches up on `connect`. */
export function getSocket(): Socket {
  return (socket ??= io({ transports: ["websocket", "polling"], tryAllTransports: true, reconnectionDelayMax: 3000 }));
}

/** Adds listeners, and gives the function that removes them, as an effect wants. */
export function listen(listeners: Record<string, (message: never) => void>): () => void {
  const entries = Object.entries(listeners) as [string, (message: unknown) => void][];
  for (const [event, listener] of entries) getSocket().on(event, listener);
  return () => {
    for (const [event, listener] of entries) getSocket().off(event, listener);
  };
}

/** The result in an event's acknowledgement, or else an `ApiError`. */
export async function send<T>(event: string, payload: object): Promise<T> {
  const reply: { result: T; problem: Problem | null } = await getSocket()
    .timeout(ACKNOWLEDGEMENT_MS)
    .emitWithAck(event, payload)
    .catch(() => Promise.reject(ApiError.unreachable()));
  if (reply.problem) throw ApiError.of(reply.problem);
  return reply.result;
}
