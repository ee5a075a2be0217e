export interface Page {
  offset: number;
  limit: number;
}

/** Rows, newest first. */
export interface RowSource<T> {
  list(page: Page): Promise<T[]>;
  /** Stops counting at 10,000. */
  count(): Promise<number>;
}
