/** Gives travellers distinct seats from their own lists, moving earlier ones aside where needed. */
export class Matching {
  private readonly travellerBySeat = new Map<number, number>();
  private readonly choices = new Map<number, readonly number[]>();

  /** False, with nothing changed, if the traveller cannot be seated along with the others. */
  add(traveller: number, seats: readonly number[]): boolean {
    this.choices.set(traveller, seats);
    return this.seat(traveller, new Set());
  }

  /** By traveller. */
  seats(): number[] {
    const seats: number[] = [];
    for (const [seat, traveller] of this.travellerBySeat) seats[traveller] = seat;
    return seats;
  }

  private seat(traveller: number, tried: Set<number>): boolean {
    const seats = this.choices.get(traveller) ?? [];
    const seat =
      seats.find((candidate) => !this.travellerBySeat.has(candidate)) ??
      seats.find((candidate) => this.vacate(candidate, tried));
    if (seat !== undefined) this.travellerBySeat.set(seat, traveller);
    return seat !== undefined;
  }

  private vacate(seat: number, tried: Set<number>): boolean {
    if (tried.has(seat)) return false;
    tried.add(seat);
    return this.seat(this.travellerBySeat.get(seat) as number, tried);
  }
}
