import type { Grant, Target } from './gateway-client.ts';

/** The options that every command takes. */
export interface GlobalOptions {
  url?: string;
  token?: string;
  partition?: string;
  as?: string;
  json?: boolean;
}

/** A command without arguments that the binary adds, such as `serve`. */
export interface HostCommand {
  name: string;
  description: string;
  examples: readonly string[];
  run(options: GlobalOptions): Promise<void>;
}

/** What the commands need from the binary that runs them, since they read no configuration themselves. */
export interface Host {
  version: string;
  /** The gateway and the credentials that the options stand for. */
  target(options: GlobalOptions): Promise<Target>;
  /** Looks up a variable that `--set-env` or a tenants file names. */
  variable?(name: string): string | undefined;
  /** Signs for `token`, with the partitions that the options stand for. Without it, `token` can only log in. */
  sign?(grant: Grant, options: GlobalOptions): Promise<string>;
  commands?: readonly HostCommand[];
}
