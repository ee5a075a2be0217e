import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type CliOptions,
  type GatewayProcess,
  startGatewayProcess,
} from '@a2a-gateway/testbed/gateway/gateway-process';
import { onTestFinished } from 'vitest';

export const hermesEnv = ({ url, apiKey }: { url: string; apiKey: string }) => ({
  HERMES_API_URL: url,
  HERMES_API_KEY: apiKey,
});

/** A gateway that ends with the test. */
export async function startForTest(options: CliOptions) {
  const gateway = await startGatewayProcess(options);
  onTestFinished(gateway.kill);
  return gateway;
}

/** A directory with these files, which is removed after the test. */
export function directoryWith(files: Record<string, string | Buffer> = {}) {
  const path = mkdtempSync(join(tmpdir(), 'a2a-app-'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(path, name), content);
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

export async function addAgent(gateway: GatewayProcess, id: string, metadata: object) {
  const response = await fetch(`${gateway.url}/a2a/acme/api/agents/${id}`, {
    method: 'PUT',
    headers: { authorization: `Bearer ${gateway.token({ role: 'admin' })}` },
    body: JSON.stringify({ metadata }),
  });
  if (!response.ok) throw new Error(await response.text());
}
