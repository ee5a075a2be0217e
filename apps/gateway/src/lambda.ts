import type { Writable } from 'node:stream';
import { readEnvironment } from './config/env-file.ts';
import type { LambdaContext } from './lambda/events.ts';
import { invoke } from './lambda/invoke.ts';
import { bufferedReply, type StreamingRuntime, streamedReply } from './lambda/replies.ts';
import { type LambdaApp, startApp } from './lambda/start-app.ts';

let started: Promise<LambdaApp> | undefined;

/** A warm function keeps its app. A start that failed is tried again by the next invocation. */
function app(): Promise<LambdaApp> {
  started ??= startApp(readEnvironment()).catch((error: unknown) => {
    started = undefined;
    throw error;
  });
  return started;
}

/** Serves every kind of event, and answers in one piece. */
export async function handler(event: unknown, context: LambdaContext): Promise<unknown> {
  return invoke(await app(), event, context, bufferedReply);
}

const { awslambda } = globalThis as { awslambda?: StreamingRuntime };

/** The same, for a function URL or REST API that streams. It exists only in Lambda's own Node.js runtime. */
export const streamingHandler: unknown = awslambda?.streamifyResponse(
  async (event: unknown, stream: Writable, context: LambdaContext): Promise<void> => {
    const reply = streamedReply(awslambda, stream);
    await reply.end(await invoke(await app(), event, context, reply));
  },
);
