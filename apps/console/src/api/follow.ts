import { createParser } from 'eventsource-parser';
import { hasStatus, unanswered } from './http.ts';
import type { PartitionApi } from './partition-api.ts';

export interface Follower {
  onEvent(name: string, data: unknown): void;
  /** The stream ended or broke. It is opened again unless the error is a lasting refusal. */
  onDrop(error: unknown): void;
}

/** The gateway sends a keep-alive every 15 seconds, so this much silence is a dead connection. */
const silenceMs = 50_000;
const firstRetryMs = 500;
const longestRetryMs = 8000;

/**
 * Keeps an event stream open until the returned function is called. A hidden tab lets go of it, because a browser has
 * only six HTTP/1.1 connections to a host, and each link in a notification opens another tab.
 */
export function follow(api: PartitionApi, route: string, { onEvent, onDrop }: Follower): () => void {
  let wanted = new AbortController();
  let retryMs = firstRetryMs;
  let retry: number | undefined;

  async function read(signal: AbortSignal): Promise<void> {
    const silent = new AbortController();
    let watchdog = setTimeout(() => silent.abort(), silenceMs);
    const parser = createParser({
      onEvent({ event = '', data }) {
        retryMs = firstRetryMs;
        onEvent(event, JSON.parse(data));
      },
    });
    try {
      const { body } = await api.openStream(route, AbortSignal.any([signal, silent.signal]));
      const write = (text: string): void => {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => silent.abort(), silenceMs);
        if (!signal.aborted) parser.feed(text);
      };
      await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write })).catch(unanswered);
    } finally {
      clearTimeout(watchdog);
    }
  }

  function release(): void {
    wanted.abort();
    clearTimeout(retry);
  }

  async function connect(): Promise<void> {
    release();
    if (document.hidden) return;
    wanted = new AbortController();
    const { signal } = wanted;
    const error = await read(signal).catch((cause: unknown) => cause);
    if (signal.aborted) return;
    onDrop(error);
    // A 403 can pass, as when a suspended tenant is resumed.
    if (hasStatus(error, 400, 401, 404)) return;
    retry = setTimeout(connect, retryMs * (0.5 + Math.random()));
    retryMs = Math.min(retryMs * 2, longestRetryMs);
  }

  document.addEventListener('visibilitychange', connect);
  void connect();
  return () => {
    document.removeEventListener('visibilitychange', connect);
    release();
  };
}
