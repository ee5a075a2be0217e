export interface Page {
  offset: number;
  limit: number;
  /** A message's `exchange` will not be used, and so need not be read. */
  withoutExchange?: boolean;
}

/** Rows, newest first. */
export interface RowSource<T> {
  list(page: Page): Promise<T[]>;
  /** Stops counting at 10,000. */
  count(): Promise<number>;
}
