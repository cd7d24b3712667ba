import { readSettings, readTlsSettings, setting, SettingsError } from '@railseat/runtime';
import type { ConnectionOptions } from 'mysql2';
import { isIP } from 'node:net';
import { z } from 'zod';

const CONNECT_TIMEOUT_MS = 3000;

/** The server to connect to. The URL's query parameters are mysql2 options. */
export function serverOptions(
  env: NodeJS.ProcessEnv = process.env,
): ConnectionOptions & { uri: string } {
  const { mysqlUrl, mysqlVerifyHost } = readSettings(
    { mysqlUrl: z.url({ protocol: /^mysql$/ }), mysqlVerifyHost: setting.flag().default(true) },
    env,
  );
  const options = { uri: mysqlUrl, connectTimeout: CONNECT_TIMEOUT_MS };
  const tls = readTlsSettings('mysql', env);
  if (!tls) return options;
  // Given an address, mysql2 has the certificate compared with the name `localhost`.
  if (mysqlVerifyHost && isIP(new URL(mysqlUrl).hostname.replace(/^\[|\]$/g, ''))) {
    throw new SettingsError(
      'RAILSEAT_MYSQL_URL: with TLS, give the host name that is in the certificate, or set RAILSEAT_MYSQL_VERIFY_HOST=false to check only who signed it',
    );
  }
  return { ...options, ssl: { ...tls, rejectUnauthorized: true, verifyIdentity: mysqlVerifyHost } };
}
