import type { AgentEvent } from '../agent-event.ts';
import type { AgentHandler } from '../agent-handler.ts';
import type { RunOptions, RunResult, Trigger } from './run-types.ts';

/** One way to crash a run. Unless it must complete, it may fail or pause, but never give a wrong answer. */
export interface Crash {
  name: string;
  options: Partial<RunOptions>;
  mustComplete?: boolean;
}

/** The crashes worth trying on a run that went like `plain`. Each can be used once. */
export function* crashesOf(handler: AgentHandler, plain: RunResult, afterEveryEvent: boolean): Generator<Crash> {
  const pieces = plain.events.filter(isText).length;
  const canLose = plain.events.filter(({ type }) => type === 'checkpoint').length > 1;
  for (const piece of new Set([1, 2, pieces].filter((count) => count >= 1 && count <= pieces))) {
    yield {
      name: `takeover after text event ${piece} (resume must give the rest exactly once)`,
      options: { takeOverWhen: after(piece, isText), keepCheckpoints: true },
      mustComplete: true,
    };
    if (!canLose) continue;
    yield {
      name: `takeover after text event ${piece}, with the checkpoints lost that are not durable`,
      options: { takeOverWhen: after(piece, isText) },
    };
  }

  const crashable = afterEveryEvent ? plain.events.filter(isReadOn) : [];
  for (const [index, { type }] of crashable.entries()) {
    for (const keepCheckpoints of [false, true]) {
      yield {
        name: `takeover after event ${index + 1} (${type}), with the checkpoints ${keepCheckpoints ? 'kept' : 'lost'} that are not durable`,
        options: { takeOverWhen: after(index + 1, isReadOn), keepCheckpoints },
      };
    }
  }

  if (handler.recover) {
    yield {
      name: 'crash before the first checkpoint (recover must find the run, or nothing)',
      options: { crashOnStart: true },
    };
  }
  if (!handler.answer || plain.events.every(isReadOn)) return;
  for (const crashOnReply of ['before-answer', 'after-answer'] as const) {
    yield {
      name: `crash ${crashOnReply} (resume from the old checkpoint must finish, pause again or fail)`,
      options: { crashOnReply },
    };
  }
}

function isText(event: AgentEvent<unknown>): boolean {
  return event.type === 'text' || event.type === 'replace-text';
}

function isReadOn(event: AgentEvent<unknown>): boolean {
  return event.type !== 'pause' || event.keepOpen === true;
}

function after(count: number, counts: (event: AgentEvent<unknown>) => boolean): Trigger {
  let seen = 0;
  return (event) => counts(event) && ++seen === count;
}
