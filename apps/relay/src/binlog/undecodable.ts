/** A change that cannot be relayed. The relay stops before it, since to skip it would lose it. */
export class Undecodable extends Error {}
