import { randomUUID } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ModelReply, ModelRequest, ModelScript, ScriptedModel } from '../model/scripted-model.ts';

/** A scripted conversation turn. Send a message that contains `prompt` to play it. */
export interface Scenario {
  prompt: string;
  /** What Hermes has sent the model for it. An earlier turn shows in `body.messages`. */
  requests(): ModelRequest[];
}

/** A command that needs approval, and leaves a mark if it runs. */
export interface GuardedCommand {
  command: string;
  ran(): boolean;
}

/** Runs that each add a word to a file, with a command that needs no approval. */
export interface Ledger extends Scenario {
  /** The words that commands have added, sorted. */
  words(): string[];
  /** Lets the runs of words that start with `held` go on to their command. */
  release(): void;
}

/** Ready-made behaviour for the model behind a real Hermes. */
export interface Scenarios {
  /** Answers with these tokens. */
  reply(tokens: readonly string[]): Scenario;
  /** Sends `before`, hangs until `release()`, then sends `after`. */
  held(before: readonly string[], after?: readonly string[]): Scenario & { release(): void };
  /** Tries `count` guarded commands, one after the other, and then answers `answer` whatever became of them. */
  guarded(options?: { count?: number; answer?: string }): Scenario & { commands: GuardedCommand[]; answer: string };
  /** Plays messages of the form `<prompt> <word>`. Give two servers one prompt to see which of them acts. */
  ledger(prompt?: string): Ledger;
  /** The model refuses the request with this message. */
  failing(message: string): Scenario;
}

export function createScenarios(model: ScriptedModel, workspace: string): Scenarios {
  function scenario(script: ModelReply | ModelScript, prompt = `Scenario ${randomUUID()}`): Scenario {
    model.on(prompt, script);
    return { prompt, requests: () => model.requests.filter((request) => request.prompt.includes(prompt)) };
  }

  function guardedCommand(): GuardedCommand {
    const name = `probe-${randomUUID().slice(0, 8)}.txt`;
    const file = join(workspace, name);
    writeFileSync(file, '', { mode: 0o600 });
    return { command: `chmod 666 ${name}`, ran: () => (statSync(file).mode & 0o777) === 0o666 };
  }

  return {
    reply: (tokens) => scenario({ tokens }),
    held(before, after = []) {
      const { promise, resolve } = Promise.withResolvers<void>();
      return { ...scenario({ tokens: [...before, promise, ...after] }), release: resolve };
    },
    guarded({ count = 1, answer = 'Finished.' } = {}) {
      const commands = Array.from({ length: count }, guardedCommand);
      const script: ModelScript = ({ toolResults }) => {
        const next = commands[toolResults.length];
        return next
          ? { toolCalls: [{ name: 'terminal', arguments: { command: next.command } }] }
          : { tokens: [answer] };
      };
      return { ...scenario(script), commands, answer };
    },
    ledger(prompt) {
      const file = join(workspace, `ledger-${randomUUID().slice(0, 8)}.txt`);
      writeFileSync(file, '');
      const { promise, resolve } = Promise.withResolvers<void>();
      const script: ModelScript = (request) => {
        if (request.toolResults.length > 0) return { tokens: ['Done.'] };
        const word = /[\w-]*$/.exec(request.prompt)?.[0] ?? '';
        const toolCalls = [{ name: 'terminal', arguments: { command: `echo ${word} >> ${file}` } }];
        return { tokens: word.startsWith('held') ? ['Working.', promise] : [], toolCalls };
      };
      const words = (): string[] => readFileSync(file, 'utf8').split('\n').filter(Boolean).sort();
      return { ...scenario(script, prompt), words, release: resolve };
    },
    failing: (message) => scenario({ fail: { status: 400, message } }),
  };
}
