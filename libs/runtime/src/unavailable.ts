/** A passing failure: overload, or a server that does not answer. The call may be repeated. */
export class Unavailable extends Error {}
