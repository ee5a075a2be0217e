import { randomUUID } from 'node:crypto';
import { statSync, writeFileSync } from 'node:fs';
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

/** Ready-made behaviour for the model behind a real Hermes. */
export interface Scenarios {
  /** Answers with these tokens. */
  reply(tokens: readonly string[]): Scenario;
  /** Sends `before`, hangs until `release()`, then sends `after`. */
  held(before: readonly string[], after?: readonly string[]): Scenario & { release(): void };
  /** Tries `count` guarded commands, one after the other, and then answers `answer` whatever became of them. */
  guarded(options?: { count?: number; answer?: string }): Scenario & { commands: GuardedCommand[]; answer: string };
  /** The model refuses the request with this message. */
  failing(message: string): Scenario;
}

export function createScenarios(model: ScriptedModel, workspace: string): Scenarios {
  function scenario(script: ModelReply | ModelScript): Scenario {
    const prompt = `Scenario ${randomUUID()}`;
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
    failing: (message) => scenario({ fail: { status: 400, message } }),
  };
}
