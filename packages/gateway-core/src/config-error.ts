/** Mistakes in a file that an operator wrote. The message lists them all, each as `file:line: what to fix`. */
export class ConfigFileError extends Error {
  override readonly name: string = 'ConfigFileError';
  readonly problems: readonly string[];

  constructor(problems: readonly string[]) {
    super(problems.join('\n'));
    this.problems = problems;
  }
}
