import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { gatewayNow } from '../api/http.ts';

/** The gateway's time, and a new render every so often. */
export function useNow(everyMs: number): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return gatewayNow();
}

/** The two largest units, such as `4 min 10 s`. */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  const hours = Math.floor(minutes / 60);
  return hours < 24 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

export function Ago({ at }: { at: string }): VNode {
  const age = useNow(10_000) - Date.parse(at);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {age < 60_000 ? 'just now' : `${duration(age).split(' ', 2).join(' ')} ago`}
    </time>
  );
}

export function Moment({ at }: { at: string }): VNode {
  return <time dateTime={at}>{new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium' })}</time>;
}

/** Unlike an age, it never changes, and so never rewraps its line. */
export function Clock({ at }: { at: string }): VNode {
  return <time dateTime={at}>{new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}</time>;
}
