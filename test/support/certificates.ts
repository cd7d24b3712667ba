import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { tempFolder } from './cleanup';

export interface Certificates {
  ca: string;
  /** For `localhost` and 127.0.0.1, as a server or a client. */
  cert: string;
  key: string;
}

const NEW_CERTIFICATE = 'req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1';

/** The paths of a new authority's certificate, and of one that it has signed. */
export function makeCertificates(names = 'DNS:localhost,IP:127.0.0.1'): Certificates {
  const cwd = tempFolder();
  const make = (...args: string[]) =>
    execFileSync('openssl', [NEW_CERTIFICATE, ...args].join(' ').split(' '), {
      cwd,
      stdio: 'pipe',
    });
  make('-subj /CN=authority -keyout ca.key -out ca.pem');
  make(
    '-subj /CN=railseat -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca.key',
    `-addext basicConstraints=CA:FALSE -addext subjectAltName=${names}`,
  );
  return { ca: join(cwd, 'ca.pem'), cert: join(cwd, 'cert.pem'), key: join(cwd, 'key.pem') };
}

/** The settings that trust the authority and present the certificate. */
export function tlsEnv(peer: 'MYSQL' | 'REDIS' | 'KAFKA' | 'RPC', { ca, cert, key }: Certificates) {
  return {
    [`RAILSEAT_${peer}_CA_FILE`]: ca,
    [`RAILSEAT_${peer}_CERT_FILE`]: cert,
    [`RAILSEAT_${peer}_KEY_FILE`]: key,
  };
}
