import { hash, randomBytes } from 'node:crypto';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Store } from '@a2a-gateway/a2a-daemon';
import type { Logger } from '@a2a-gateway/gateway-core';
import { ConfigError, messageOf } from '../config/config-error.ts';

/** Its endpoint half is empty, so no request can name it. */
const partition = '#jwt-secrets';
const configured = 'configured';

const secretFile = (dataDirectory: string): string => join(dataDirectory, 'jwt-secret');

export async function readGeneratedSecret(dataDirectory: string): Promise<string | undefined> {
  try {
    return (await readFile(secretFile(dataDirectory), 'utf8')).trim() || undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    return undefined;
  }
}

/** The file appears whole or not at all, and the first of several processes wins. */
async function writeSecret(dataDirectory: string): Promise<void> {
  const draft = `${secretFile(dataDirectory)}.${randomBytes(6).toString('hex')}`;
  await mkdir(dataDirectory, { recursive: true, mode: 0o700 });
  await writeFile(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
  try {
    await link(draft, secretFile(dataDirectory));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    await rm(draft);
  }
}

export async function ensureGeneratedSecret(dataDirectory: string): Promise<string> {
  try {
    if (!(await readGeneratedSecret(dataDirectory))) await writeSecret(dataDirectory);
    const secret = await readGeneratedSecret(dataDirectory);
    if (!secret) throw new Error('the file is empty');
    return secret;
  } catch (error) {
    throw new ConfigError([
      `No JWT secret could be kept in ${secretFile(dataDirectory)} (${messageOf(error)}). Set JWT_SECRET_KEY, or a GATEWAY_DATA_DIR that can be written.`,
    ]);
  }
}

/**
 * Stops replicas from refusing each other's tokens. Each records in the database which generated secret it has, or that
 * it was given one, and only then looks for the others: of two that start together, at least one sees the conflict.
 */
export async function agreeOnSecret({ settings }: Store, generated: string | undefined, logger: Logger): Promise<void> {
  const id = generated === undefined ? configured : hash('sha256', generated);
  const recorded = async (): Promise<string[]> =>
    (await settings.list(partition, {}, { offset: 0, limit: 100 })).map((record) => record.id);
  const isNew = !(await recorded()).includes(id);
  const now = new Date();
  if (isNew) await settings.put(partition, { id, setting: {}, updatedBy: null, createdAt: now, updatedAt: now });

  const others = (await recorded()).filter((other) => other !== id);
  if (others.length === 0) return;
  if (id === configured) {
    logger.warn(
      {},
      'This database was used with a generated JWT secret. Restart every replica with this JWT_SECRET_KEY.',
    );
    await Promise.all(others.map((other) => settings.delete(partition, other)));
    return;
  }
  if (isNew) await settings.delete(partition, id);
  throw new ConfigError([
    'JWT_SECRET_KEY must be set, to the same value on every replica: this database has been used with another secret than the one generated here.',
  ]);
}
