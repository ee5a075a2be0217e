import { randomUUID } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from '@a2a-gateway/testbed/database/postgres-server';
import { startServerProcess } from '@a2a-gateway/testbed/process/server-process';
import { ensureVirtualEnvironment } from '@a2a-gateway/testbed/python/virtual-environment';
import type { Rig, Subject } from './rig.ts';

const version = '1.108.22';
// It would otherwise fetch these files from the internet.
const localFiles = ['MODEL_COST_MAP', 'ANTHROPIC_BETA_HEADERS', 'BLOG_POSTS', 'POLICY_TEMPLATES', 'AUTOROUTER_PRESETS'];

/** LiteLLM forwards to an agent that already speaks A2A, so it gets a floor of its own, whose CPU is not counted. */
export async function startLiteLlm(rig: Rig): Promise<Subject> {
  const python = await ensureVirtualEnvironment('litellm', [`litellm[proxy]==${version}`, 'a2a-sdk==1.4.1']);
  const { url } = (await rig.startFloor()).targets[0] as { url: string };
  const cwd = await mkdtemp(join(tmpdir(), 'a2a-litellm-'));
  rig.closing.defer(() => rm(cwd, { recursive: true, force: true }));
  const token = `sk-${randomUUID()}`;
  const config = {
    general_settings: { master_key: token },
    litellm_settings: { telemetry: false },
    agents: [{ agent_name: 'floor', agent_card_params: { name: 'floor', url, protocolVersion: '1.0' } }],
  };
  await writeFile(join(cwd, 'config.yaml'), JSON.stringify(config));
  const port = await freePort();
  const server = await startServerProcess(
    python.bin('litellm'),
    ['--config', 'config.yaml', '--host', '127.0.0.1', '--port', String(port)],
    {
      cwd,
      env: { HOME: cwd, ...Object.fromEntries(localFiles.map((name) => [`LITELLM_LOCAL_${name}`, 'True'])) },
      ready: /Uvicorn running on (\S+)/,
    },
  );
  rig.closing.defer(() => server.stop());
  return { name: `LiteLLM ${version}`, pid: server.pid, targets: [{ url: `${server.announced}/a2a/floor`, token }] };
}
