import { Injectable } from '@nestjs/common';
import { readSettings, setting } from '@railseat/runtime';
import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  hkdfSync,
  type KeyObject,
  randomBytes,
} from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const AUTH_TAG_BYTES = 16;
const SIGNATURE_LENGTH = 24;

/** Keeps passengers' details unreadable in what we write to Kafka. */
@Injectable()
export class Sealer {
  private readonly cipherKey = keyFor('sealing');
  private readonly signingKey = keyFor('signing');

  seal(plain: Buffer): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.cipherKey, nonce);
    return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
  }

  /** Gives undefined for bytes that were not sealed with this secret. */
  open(sealed: Buffer | null): Buffer | undefined {
    if (!sealed || sealed.length < NONCE_BYTES + AUTH_TAG_BYTES) return undefined;
    const decipher = createDecipheriv(CIPHER, this.cipherKey, sealed.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(sealed.subarray(-AUTH_TAG_BYTES));
    const plain = decipher.update(sealed.subarray(NONCE_BYTES, -AUTH_TAG_BYTES));
    try {
      return Buffer.concat([plain, decipher.final()]);
    } catch {
      return undefined;
    }
  }

  /** A digest that nobody without the secret can make, or test guesses against. */
  sign(text: string): string {
    const digest = createHmac('sha256', this.signingKey).update(text).digest('hex');
    return digest.slice(0, SIGNATURE_LENGTH);
  }
}

function keyFor(purpose: string): KeyObject {
  const { documentSecret } = readSettings({ documentSecret: setting.secret() });
  return createSecretKey(Buffer.from(hkdfSync('sha256', documentSecret, '', purpose, KEY_BYTES)));
}
