import { hash } from 'node:crypto';

/** Random choices that follow from a seed alone. */
export class Dice {
  private throws = 0;

  constructor(private readonly seed: string) {}

  below(limit: number) {
    return hash('sha256', `${this.seed} ${this.throws++}`, 'buffer').readUInt32BE() % limit;
  }

  chance(percent: number) {
    return this.below(100) < percent;
  }

  pick<T>(choices: readonly T[]) {
    return choices[this.below(choices.length)]!;
  }
}
