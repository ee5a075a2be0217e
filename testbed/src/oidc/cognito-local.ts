import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { freePort } from '../database/postgres-server.ts';
import { ensurePackages } from '../npm/ensure-packages.ts';

export interface CognitoLocal {
  endpoint: string;
  /** Calls an operation of Cognito's API, such as `CreateUserPool`. */
  call<Reply>(operation: string, input: object): Promise<Reply>;
  close(): Promise<void>;
}

/** Runs the cognito-local emulator on loopback, with its data in a temporary folder. */
export async function startCognitoLocal(): Promise<CognitoLocal> {
  const home = await ensurePackages('cognito-local', ['cognito-local@5.3.0']);
  // The emulator puts its port in its tokens' issuer, so it cannot be given port 0.
  const port = await freePort();
  const endpoint = `http://127.0.0.1:${port}`;
  const cwd = await mkdtemp(join(tmpdir(), 'cognito-local-'));
  await mkdir(join(cwd, '.cognito'));
  const config = { LambdaClient: { endpoint }, KMSConfig: { endpoint }, UserPoolDefaults: { UsernameAttributes: [] } };
  await writeFile(join(cwd, '.cognito/config.json'), JSON.stringify(config));
  const child = spawn(process.execPath, [join(home, 'node_modules/cognito-local/lib/bin/start.js')], {
    cwd,
    stdio: 'ignore',
    env: {
      HOST: '127.0.0.1',
      PORT: String(port),
      AWS_ACCESS_KEY_ID: 'dummy',
      AWS_SECRET_ACCESS_KEY: 'dummy',
      AWS_EC2_METADATA_DISABLED: 'true',
    },
  });
  const exited = once(child, 'exit');
  while (!(await fetch(`${endpoint}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(`cognito-local exited with ${child.exitCode}`);
    await delay(100);
  }
  return {
    endpoint,
    async call<Reply>(operation: string, input: object): Promise<Reply> {
      const response = await fetch(endpoint, {
        method: 'POST',
        headers: {
          'Content-Type': 'application/x-amz-json-1.1',
          'X-Amz-Target': `AWSCognitoIdentityProviderService.${operation}`,
        },
        body: JSON.stringify(input),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${operation} failed: ${text}`);
      return JSON.parse(text || '{}');
    },
    async close() {
      child.kill();
      await exited;
      await rm(cwd, { recursive: true });
    },
  };
}
