/** Every command has these. Read them with `command.optsWithGlobals()`. */
export interface GlobalOptions {
  readonly dir?: string;
  readonly json?: boolean;
}

/** Ends the command with exit code 1 and a message instead of a stack trace. */
export class CliError extends Error {
  /** `json` is what `--json` prints for it. */
  constructor(
    message: string,
    readonly json?: object,
  ) {
    super(message);
  }
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** Standard output holds the result alone. Progress goes to standard error. */
export function printResult<Result>(
  options: GlobalOptions,
  result: Result,
  asText: (result: Result) => string,
): void {
  if (options.json) printJson(result);
  else console.log(asText(result));
}
