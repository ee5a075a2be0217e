import type { Target } from '../../client/a2a-client.ts';
import { atMost, type Finding, figure, median, range } from '../report.ts';
import { type Load, runCallers, type Shape, targetOf } from '../rig/load.ts';
import { cpuMs } from '../rig/usage.ts';
import { answerOf, type Script } from '../script.ts';
import { blockingLoad, pacedLoad } from './relay.ts';
import type { Bench, Row } from './row.ts';

type Caller = (load: Load, target: Target, script: Script) => Promise<unknown>;
type Workload = { shape: Shape; callers: number; seconds: number; rampMs?: number };

interface ToolResult {
  structuredContent?: { state: string; text: string };
}

interface Completion {
  choices: { message?: { content: string }; delta?: { content?: string } }[];
}

const agent = 'a2a-hermes-agent';
const warmUpRounds = 2;

const beside = ({ url, token }: Target, path: string): Target => ({ url: new URL(`../../${path}`, url).href, token });

function check(answer: string | undefined, script: Script): void {
  if (answer !== answerOf(script)) throw new Error(`Script ${script.id} got the wrong answer.`);
}

const overMcp: Caller = async ({ client }, target, script) => {
  const params = { name: `ask_${agent}`, arguments: { message: JSON.stringify(script) } };
  let result: ToolResult | undefined;
  await client.post(beside(target, 'mcp'), { jsonrpc: '2.0', id: 1, method: 'tools/call', params }, (data) => {
    result = JSON.parse(data).result;
  });
  check(result?.structuredContent?.text, script);
};

function overOpenAi(stream: boolean): Caller {
  return async ({ client }, target, script) => {
    const body = { model: agent, stream, messages: [{ role: 'user', content: JSON.stringify(script) }] };
    let answer = '';
    await client.post(beside(target, 'v1/chat/completions'), body, (data) => {
      const choice = data === '[DONE]' ? undefined : (JSON.parse(data) as Completion).choices[0];
      answer += (choice?.message ?? choice?.delta)?.content ?? '';
    });
    check(answer, script);
  };
}

/** The protocols take turns on one gateway, and each round is compared with A2A's before it. */
async function compare(bench: Bench, workload: Workload, a2a: Caller, others: [string, Caller][]): Promise<Finding[]> {
  const { rig, load, scale } = bench;
  const gateway = await rig.startGateway(await rig.createDatabase());
  async function cpuOf(call: Caller): Promise<number> {
    const before = cpuMs(gateway.pid);
    const tasks = await runCallers({ ...workload, seconds: workload.seconds * scale }, (caller) =>
      call(load, targetOf(gateway, caller), load.script(workload.shape)),
    );
    return (cpuMs(gateway.pid) - before) / tasks;
  }

  const rounds: { base: number; cpus: number[] }[] = [];
  for (let round = -warmUpRounds; round < bench.rounds; round++) {
    const measured = { base: await cpuOf(a2a), cpus: [] as number[] };
    for (const [, call] of others) measured.cpus.push(await cpuOf(call));
    if (round >= 0) rounds.push(measured);
  }
  return [
    { what: 'A2A', measured: `${figure(median(rounds.map(({ base }) => base)))} ms CPU a task` },
    ...others.map(([name], index) => {
      const ratios = rounds.map(({ base, cpus }) => (cpus[index] as number) / base);
      return atMost(name, median(ratios), 1.5, '× A2A', range(ratios));
    }),
  ];
}

const short: Row = {
  title: 'The blocking load over MCP and OpenAI, against A2A',
  run: (bench) =>
    compare(bench, blockingLoad, (load, target, script) => load.send(target, script), [
      ['MCP', overMcp],
      ['OpenAI', overOpenAi(false)],
    ]),
};

/** MCP is left out, as a tool's result is not streamed. */
const streamed: Row = {
  title: 'The paced load over OpenAI, against A2A',
  run: (bench) =>
    compare(bench, pacedLoad, (load, target, script) => load.stream(target, script), [['OpenAI', overOpenAi(true)]]),
};

export const protocols: [string, Row][] = [
  ['protocols/blocking', short],
  ['protocols/paced', streamed],
];
