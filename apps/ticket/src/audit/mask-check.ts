import type { AuditDifference } from '@railseat/contracts';
import { Occupancy } from '@railseat/seating';
import { type Hold, ownedAllocations } from '../holds/hold';
import type { SeatPage } from '../seat-cache/seat-pages';

export type Finding = Omit<AuditDifference, 'repaired'>;

/** Adds a run's live holds up, and compares the sum with its stored masks unless they were pruned. */
export function checkMasks(
  { id, legCount }: { id: string; legCount: number },
  holds: readonly Hold[],
  stored: readonly SeatPage[] | undefined,
): Finding[] {
  const findings: Finding[] = [];
  const expected = new Occupancy(legCount);
  for (const hold of holds) {
    for (const place of ownedAllocations(hold)) {
      if (!expected.isFree(place.seat, place)) {
        const seat = `coach ${place.coach}, seat ${place.label ?? 'standing'}`;
        findings.push({
          kind: 'double-sale',
          subject: id,
          detail: `Hold ${hold.id} shares ${seat} with another`,
        });
      }
      expected.take(place.seat, place);
    }
  }
  const pages = stored ? differingPages(expected.changedPages, masksByPage(stored)) : [];
  if (pages.length > 0) {
    findings.push({
      kind: 'seat-mask',
      subject: id,
      detail: `The masks differ from the holds on page ${pages.join(', ')}`,
    });
  }
  return findings;
}

export function masksByPage(pages: readonly SeatPage[]): Map<number, Uint8Array> {
  return new Map(pages.map(({ page, masks }) => [page, masks]));
}

/** A missing page equals one that is all free. */
export function differingPages(
  ours: ReadonlyMap<number, Uint8Array>,
  theirs: ReadonlyMap<number, Uint8Array>,
): number[] {
  return [...new Set([...ours.keys(), ...theirs.keys()])].filter((page) => {
    const [a, b] = [ours.get(page), theirs.get(page)];
    return a && b ? Buffer.compare(a, b) !== 0 : (a ?? b)?.some((byte) => byte !== 0);
  });
}
