import { findServers, type ServerName } from '@railseat/local-stack';
import { execa } from 'execa';
import { randomBytes, randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support';
import type { Certificates } from '../support/certificates';
import { freePorts, startProcess } from '../support/process';

export const LOGIN = { username: 'railseat', password: randomUUID() };

/** The local stack's server, ready to be changed before it starts. */
async function prepare(name: ServerName, port: number, controllerPort = 0) {
  const server = (await findServers([name])).get(name)!;
  const folder = tempFolder();
  const command = await server.prepare({ folder, port, controllerPort, password: LOGIN.password });
  return { folder, command, readyLine: server.readyLine };
}

/** Refuses a connection without TLS. Gives its URL. */
export async function startSecuredMysql({ ca, cert, key }: Certificates) {
  const [port] = await freePorts(1);
  const { command, readyLine } = await prepare('mysql', port!);
  const args = [
    ...command.args.filter((arg) => !arg.startsWith('--tls-version')),
    ...[`--ssl-ca=${ca}`, `--ssl-cert=${cert}`, `--ssl-key=${key}`],
    '--require-secure-transport=ON',
  ];
  await startProcess('mysql', { ...command, args }, readyLine);
  return `mysql://${LOGIN.username}:${LOGIN.password}@localhost:${port}`;
}

/** Gives two addresses with TLS: one wants a SASL login, and the other a client certificate. */
export async function startSecuredKafka({ ca, cert, key }: Certificates) {
  const [inner, controller, sasl, mutual] = await freePorts(4);
  const { folder, command, readyLine } = await prepare('kafka', inner!, controller);
  const { username, password } = LOGIN;
  const listeners = `PLAINTEXT://127.0.0.1:${inner},SASL_SSL://127.0.0.1:${sasl},SSL://127.0.0.1:${mutual}`;
  const jaas = (mechanism: string, module: string) =>
    `listener.name.sasl_ssl.${mechanism}.sasl.jaas.config=org.apache.kafka.common.security.${module};`;
  const settings = [
    `listeners=${listeners},CONTROLLER://127.0.0.1:${controller}`,
    `advertised.listeners=${listeners}`,
    'listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL',
    ...['ssl.keystore.type=PEM', 'ssl.keystore.location=keystore.pem'],
    ...['ssl.truststore.type=PEM', `ssl.truststore.location=${ca}`],
    'listener.name.ssl.ssl.client.auth=required',
    'sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
    jaas('plain', `plain.PlainLoginModule required user_${username}="${password}"`),
    jaas('scram-sha-256', 'scram.ScramLoginModule required'),
    jaas('scram-sha-512', 'scram.ScramLoginModule required'),
  ];
  appendFileSync(join(folder, 'server.properties'), settings.join('\n'));
  writeFileSync(
    join(folder, 'keystore.pem'),
    Buffer.concat([key, cert].map((f) => readFileSync(f))),
  );

  // SCRAM logins are stored when the storage is formatted.
  rmSync(join(folder, 'data'), { recursive: true });
  const format = [
    ...['kafka.tools.StorageTool', 'format', '--config=server.properties'],
    `--cluster-id=${randomBytes(16).toString('base64url')}`,
    ...[256, 512].map(
      (bits) => `--add-scram=SCRAM-SHA-${bits}=[name=${username},password=${password}]`,
    ),
  ];
  const jvmArgs = command.args.slice(0, command.args.indexOf('kafka.Kafka'));
  await execa(command.file, [...jvmArgs, ...format], { cwd: folder });
  await startProcess('kafka', command, readyLine);
  return { sasl: `127.0.0.1:${sasl}`, mutual: `127.0.0.1:${mutual}` };
}
