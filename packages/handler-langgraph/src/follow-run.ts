import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentEvent, HandlerError, type Turn } from '@a2a-gateway/handler';
import type { LangGraphConfig } from './config.ts';
import { answerTextOf, messageSeparator } from './graph-message.ts';
import { toWaiting } from './interrupts.ts';
import { type RunCheckpoint, RunReader } from './run-reader.ts';
import type { ThreadClient } from './thread-client.ts';
import { messageIdPrefix } from './to-input.ts';

type Events = AsyncGenerator<AgentEvent<RunCheckpoint>>;

const rejoinDelaysMs = [0, 250, 1000, 2000, 4000];

/** Streams a run from a checkpoint to its end: an answer, a pause or an error. */
export async function* followRun(thread: ThreadClient, turn: Turn<LangGraphConfig>, from: RunCheckpoint): Events {
  const reader = new RunReader(turn.config, from);
  yield* readToEnd(thread, reader, turn.signal);

  if (reader.status === 'interrupted' && !reader.interrupts) {
    throw new HandlerError('The run was canceled in LangGraph.', { code: 'canceled' });
  }
  if (reader.status !== 'success' && reader.status !== 'interrupted') {
    throw reader.error ?? new HandlerError(`The graph's run ended with the status "${reader.status}".`);
  }
  if (!reader.sawLog) yield* recoverFromThread(thread, reader, turn);
  if (!reader.interrupts) return;
  const { pause, review } = toWaiting(reader.interrupts);
  yield { type: 'checkpoint', checkpoint: { ...reader.checkpoint, pause, review } };
  yield { type: 'pause', pause };
}

async function* readToEnd(thread: ThreadClient, reader: RunReader, signal: AbortSignal): Events {
  const { runId } = reader.checkpoint;
  for (let failures = 0; ; failures++) {
    const joinedAt = reader.lastEventId;
    let fault = new HandlerError('LangGraph keeps closing the stream of an unfinished run.', { code: 'unreachable' });
    try {
      for await (const batch of await thread.join(runId, joinedAt)) {
        for (const event of batch) yield* reader.read(event);
      }
      // Not every server ends a stream with the run's status.
      const status = reader.status ?? (await thread.statusOf(runId));
      reader.status = status === 'pending' || status === 'running' ? undefined : status;
    } catch (error) {
      if (!HandlerError.is(error) || error.code !== 'unreachable') throw error;
      fault = error;
    }
    if (reader.status) return;
    if (reader.lastEventId !== joinedAt) failures = 0;
    if (failures >= rejoinDelaysMs.length) throw fault;
    await sleep(rejoinDelaysMs[failures], undefined, { signal });
  }
}

/**
 * A node's update always follows its messages, so a rejoin that brings only the end means that the server
 * has dropped the run's log. The thread still has the result.
 */
async function* recoverFromThread(thread: ThreadClient, reader: RunReader, turn: Turn<LangGraphConfig>): Events {
  const { values, tasks, metadata } = await thread.state();
  const start = values.messages.findIndex(({ id }) => id === messageIdPrefix + turn.id);
  // Stored messages do not name their node, so they could reveal what langgraph_answer_nodes hides.
  if (start < 0 || turn.config.langgraph_answer_nodes || metadata?.run_id !== reader.checkpoint.runId) {
    throw new HandlerError('The run ended, but LangGraph no longer has its output. Send the message again.');
  }
  const said = values.messages.slice(start + 1).filter(answerTextOf);
  reader.checkpoint = { ...reader.checkpoint, messageId: said.at(-1)?.id ?? undefined };
  if (tasks.length > 0) reader.interrupts = tasks.flatMap((task) => task.interrupts);
  yield { type: 'replace-text', text: said.map(answerTextOf).join(messageSeparator) };
}
