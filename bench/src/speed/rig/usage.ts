// What processes have used, from Linux's /proc.
import { readFileSync } from 'node:fs';

const msPerTick = 10;
const read = (pid: number, file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');

function childrenOf(pid: number): number[] {
  return (read(pid, `task/${pid}/children`).match(/\d+/g) ?? []).map(Number);
}

/** User and system time of every thread of a process and of its descendants, living or ended. */
export function cpuMs(pid: number): number {
  const stat = read(pid, 'stat');
  const [user, system, endedUser, endedSystem] = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12, 16);
  let total = (Number(user) + Number(system) + Number(endedUser) + Number(endedSystem)) * msPerTick;
  for (const child of childrenOf(pid)) {
    try {
      total += cpuMs(child);
    } catch {
      // It ended just now, so its parent's count has it next time.
    }
  }
  return total;
}

/** CPU time of the thread that runs the event loop. A process that has ended gives NaN. */
export function eventLoopMs(pid: number): number {
  try {
    return Number.parseInt(read(pid, `task/${pid}/schedstat`), 10) / 1e6;
  } catch {
    return Number.NaN;
  }
}

export function residentBytes(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(read(pid, 'status'))?.[1]) * 1024;
}

/** The most that the process has ever had resident. */
export function peakResidentBytes(pid: number): number {
  return Number(/VmHWM:\s+(\d+)/.exec(read(pid, 'status'))?.[1]) * 1024;
}

/** From files and sockets alike. */
export function bytesRead(pid: number): number {
  return Number(/rchar: (\d+)/.exec(read(pid, 'io'))?.[1]);
}

export function openFileLimit(pid: number): number {
  return Number(/Max open files\s+(\d+)/.exec(read(pid, 'limits'))?.[1] ?? Number.POSITIVE_INFINITY);
}
