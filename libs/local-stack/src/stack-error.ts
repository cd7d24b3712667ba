/** A failure that the user can act on. Its message is complete, so it is shown without a trace. */
export class StackError extends Error {}
