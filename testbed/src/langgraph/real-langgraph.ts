import { randomBytes } from 'node:crypto';
import { copyFile, mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startScriptedModel } from '../model/scripted-model.ts';
import { ensurePackages } from '../npm/ensure-packages.ts';
import { type ServerProcess, startServerProcess } from '../process/server-process.ts';
import { createGraphModel, interrupts, type LangGraphServer } from './test-graph.ts';

const packages = [
  '@langchain/langgraph-cli@1.7.0',
  '@langchain/langgraph@1.7.5',
  '@langchain/core@1.5.1',
  '@langchain/openai@1.8.5',
  'langchain@1.6.7',
];
const savedFiles = ['.langgraphjs_ops.json', '.langgraphjs_api.checkpointer.json'];

/** It also has the assistants `batched` and `per_call`, whose tool `pay` is behind LangChain's middleware. */
export interface RealLangGraph extends LangGraphServer {
  /** Whom that tool has paid, oldest first. */
  payments(): Promise<string[]>;
}

/** The server saves a few seconds after a change, and a stop before that loses the change. Returns the whole file. */
async function nextSave(path: string, after: number): Promise<string> {
  for (;;) {
    const saved = await stat(path)
      .then(async ({ mtimeMs }) => mtimeMs > after && JSON.stringify(JSON.parse(await readFile(path, 'utf8'))))
      .catch(() => false as const);
    if (saved) return saved;
    await sleep(100);
  }
}

/** Installs the LangGraph JS dev server if need be, and runs the test graph on loopback against a scripted model. */
export async function startRealLangGraph(): Promise<RealLangGraph> {
  const directory = await ensurePackages('langgraph', packages);
  const project = await mkdtemp(join(directory, 'project-'));
  await copyFile(join(import.meta.dirname, 'fixtures/graph.mjs'), join(project, 'graph.mjs'));
  const ledger = join(project, 'ledger.txt');
  await writeFile(ledger, '');
  const graphs = { agent: './graph.mjs:graph', batched: './graph.mjs:batched', per_call: './graph.mjs:perCall' };
  const manifest = { node_version: '20', graphs, auth: { path: './graph.mjs:auth' } };
  await writeFile(join(project, 'langgraph.json'), JSON.stringify(manifest));

  const { reply, release } = createGraphModel();
  const model = await startScriptedModel(({ body }) => reply(body.messages));
  const apiKey = randomBytes(16).toString('hex');
  const cli = join(directory, 'node_modules/@langchain/langgraph-cli/dist/cli/cli.mjs');
  const start = (port: string): Promise<ServerProcess> =>
    startServerProcess(
      process.execPath,
      [cli, 'dev', '--host', '127.0.0.1', '--port', port, '--no-browser', '--no-reload'],
      {
        cwd: project,
        ready: /Server running at \S*?127\.0\.0\.1:(\d+)\D/,
        env: {
          PATH: dirname(process.execPath),
          HOME: project,
          LANGGRAPH_CLI_NO_ANALYTICS: '1',
          LANGSMITH_TRACING: 'false',
          MODEL_URL: model.url,
          API_KEY: apiKey,
          LEDGER: ledger,
          INTERRUPTS: JSON.stringify(interrupts),
        },
      },
    );
  const cleanUp = async (): Promise<void> => {
    await model.close();
    await rm(project, { recursive: true, force: true });
  };
  let server = await start('0').catch(async (error) => {
    await cleanUp();
    throw error;
  });

  return {
    url: `http://127.0.0.1:${server.announced}`,
    apiKey,
    release,
    payments: async () => (await readFile(ledger, 'utf8')).split('\n').filter(Boolean),
    endlessRuns: () => model.requests.filter(({ prompt, abandoned }) => prompt === 'endless' && !abandoned).length,
    async restart() {
      const now = Date.now();
      const files = savedFiles.map((name) => join(project, '.langgraph_api', name));
      const saved = await Promise.all(files.map(async (path) => [path, await nextSave(path, now)] as const));
      await server.stop();
      // It saves again as it stops, in place, and would start empty from a file that was cut short.
      for (const [path, content] of saved) await writeFile(path, content);
      server = await start(server.announced);
    },
    async close() {
      await server.stop();
      await cleanUp();
    },
  };
}
