import { dayOf } from '../store/usage.ts';

/** The calendar month in UTC that holds a time: its first and last day, and when the next one starts. */
export function monthOf(at: number): { from: string; to: string; endsAt: Date } {
  const time = new Date(at);
  const startOf = (ahead: number): number => Date.UTC(time.getUTCFullYear(), time.getUTCMonth() + ahead);
  return { from: dayOf(startOf(0)), to: dayOf(startOf(1) - 1), endsAt: new Date(startOf(1)) };
}
