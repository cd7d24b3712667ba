import { Injectable } from '@nestjs/common';
import type { Rider } from '@railseat/contracts';
import { readSettings, setting } from '@railseat/runtime';
import { hash } from 'node:crypto';
import type { Passenger } from './order';
import type { PassengerRequest } from './order.requests';

const HASH_LENGTH = 22;
const MAX_SHOWN = 4;
const MAX_SHOWN_SHARE = 1 / 4;

/** Turns an identity document's number into the two forms that may be kept. */
@Injectable()
export class Documents {
  private readonly secret = readSettings({ documentSecret: setting.secret() }).documentSecret;

  /** The people of a request: as an order keeps them, and as `ticket` may know them. */
  partyOf(requests: readonly PassengerRequest[]): { passengers: Passenger[]; riders: Rider[] } {
    const party = { passengers: [] as Passenger[], riders: [] as Rider[] };
    for (const { name, documentId, class: seatClass, type = 'adult', wish } of requests) {
      const { documentHash, maskedDocument } = this.protect(documentId);
      party.passengers.push({ name, type, documentHash, maskedDocument });
      party.riders.push({ class: seatClass, wish: wish?.inFixedOrder(), documentHash, type });
    }
    return party;
  }

  protect(documentId: string): Pick<Passenger, 'documentHash' | 'maskedDocument'> {
    // Case, spacing and full-width typing do not make it another document.
    const plain = documentId
      .normalize('NFKC')
      .replace(/[\s\p{Cf}]/gu, '')
      .toUpperCase();
    // SHA-3 is keyed by a prefix alone, as it has no length extension, and needs no HMAC object.
    const digest = hash('sha3-256', `${this.secret}\0${plain}`, 'base64url');
    const hidden = plain.length - Math.min(MAX_SHOWN, Math.floor(plain.length * MAX_SHOWN_SHARE));
    return {
      documentHash: digest.slice(0, HASH_LENGTH),
      maskedDocument: '*'.repeat(hidden) + plain.slice(hidden),
    };
  }
}
