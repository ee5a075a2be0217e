/** How webhooks are called. */
export interface WebhookOptions {
  /** For one attempt, its wait for a free connection included. Default: 15 s. */
  timeoutMs?: number;
  /** On each replica. Past it, a partition with no request to that origin still gets one connection. Default: 16. */
  connectionsPerOrigin?: number;
  /** Gives a host name's addresses, which are then checked. Default: the system's resolver. */
  resolve?: (host: string) => Promise<string[]>;
}
