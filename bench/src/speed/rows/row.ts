import type { Finding } from '../report.ts';
import type { Load } from '../rig/load.ts';
import type { Rig } from '../rig/rig.ts';

/** What a row is given. The rig is its own, so that no row inherits another's data or heap. */
export interface Bench {
  rig: Rig;
  load: Load;
  rounds: number;
  /** Shrinks every duration and count. Only 1 gives figures worth quoting. */
  scale: number;
  /** Also measures LiteLLM, in the rows that it can run. */
  peer: boolean;
  /** Another built clone, whose gateway takes turns with this one's in the rows that have a floor. */
  beside?: string;
  /** Lets V8 shrink a process that is waiting for its turn, as after a lull. */
  shrink: boolean;
}

export interface Row {
  title: string;
  run(bench: Bench): Promise<Finding[]>;
}
