import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type ModelScript, type ScriptedModel, startScriptedModel } from '../model/scripted-model.ts';
import { startServerProcess } from '../process/server-process.ts';
import { ensureVirtualEnvironment } from '../python/virtual-environment.ts';

const requirements = ['crewai[a2a]==1.15.17', 'a2a-sdk[http-server]==0.3.26'];

export interface RealCrewAI {
  /** The value for `a2a_remote_url`. It needs no token. */
  url: string;
  /** Script it with `model.on(marker, reply)`. Other prompts get `Hello from the crew.` */
  model: ScriptedModel;
  close(): Promise<void>;
}

/** Installs CrewAI if need be, and serves one agent over A2A 0.3 on loopback, against a scripted model. */
export async function startRealCrewAI(): Promise<RealCrewAI> {
  const { python, model, cleanUp, ...place } = await prepare(() => ({ tokens: ['Hello from the crew.'] }));
  const server = await startServerProcess(python, [join(import.meta.dirname, 'serve.py')], {
    cwd: place.cwd,
    env: { ...place.env, PORT: '0' },
    ready: /Serving (\S+)\n/,
  }).catch(async (error) => {
    await cleanUp();
    throw error;
  });
  return {
    url: server.announced,
    model,
    async close() {
      await server.stop();
      await cleanUp();
    },
  };
}

/**
 * Runs a CrewAI agent as an A2A client: it sends `message` to the agent whose card is at `cardUrl`.
 * Returns the crew's result, which is the text of the remote task. Throws unless that task completes.
 */
export async function delegateFromCrewAI(options: {
  cardUrl: string;
  token: string;
  message: string;
}): Promise<string> {
  const { cardUrl, token, message } = options;
  const delegation = JSON.stringify({ a2a_ids: [cardUrl], message, is_a2a: true });
  let asked = 0;
  // The model is asked again only if the delegation did not complete.
  const { python, cwd, env, cleanUp } = await prepare(() =>
    asked++ === 0 ? { tokens: [delegation] } : { fail: { status: 400, message: 'The delegation did not complete.' } },
  );
  try {
    await promisify(execFile)(python, [join(import.meta.dirname, 'delegate.py'), 'result.txt'], {
      cwd,
      env: { ...env, CARD_URL: cardUrl, TOKEN: token },
      timeout: 150_000,
    });
    return await readFile(join(cwd, 'result.txt'), 'utf8');
  } finally {
    await cleanUp();
  }
}

async function prepare(script: ModelScript): Promise<{
  python: string;
  model: ScriptedModel;
  cwd: string;
  env: NodeJS.ProcessEnv;
  cleanUp(): Promise<void>;
}> {
  const python = (await ensureVirtualEnvironment('crewai', requirements)).bin('python');
  const model = await startScriptedModel(script);
  const cwd = await mkdtemp(join(tmpdir(), 'crewai-'));
  const env = {
    PATH: '/usr/bin:/bin',
    HOME: cwd,
    LANG: 'C.UTF-8',
    // CrewAI picks its OpenAI client by the name. The scripted model answers to any.
    MODEL: 'openai/gpt-4o-mini',
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: 'unused',
    CREWAI_DISABLE_TELEMETRY: 'true',
    CREWAI_DISABLE_TRACKING: 'true',
    CREWAI_DISABLE_VERSION_CHECK: 'true',
    CREWAI_TRACING_ENABLED: 'false',
    // Skips the first run's offer to upload a trace.
    CREWAI_TESTING: 'true',
    OTEL_SDK_DISABLED: 'true',
    ANONYMIZED_TELEMETRY: 'false',
  };
  async function cleanUp(): Promise<void> {
    await model.close();
    await rm(cwd, { recursive: true, force: true });
  }
  return { python, model, cwd, env, cleanUp };
}
