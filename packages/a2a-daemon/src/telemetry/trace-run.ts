import type { TaskObserver, TaskState } from '@a2a-gateway/engine';
import {
  type Context,
  context,
  isSpanContextValid,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from '@opentelemetry/api';

/** The parent comes from the task's log and never from the active context, as any replica may run the task. */
function parentOf(traceparent = ''): Context {
  const [, traceId, spanId, flags] = traceparent.split('-');
  if (!traceId || !spanId || !flags) return ROOT_CONTEXT;
  return trace.setSpanContext(ROOT_CONTEXT, {
    traceId,
    spanId,
    traceFlags: Number.parseInt(flags, 16),
    isRemote: true,
  });
}

/** With no SDK the span stands for its parent, so the caller's header passes through. */
function traceparentOf(span: Span): string | undefined {
  const own = span.spanContext();
  if (!isSpanContextValid(own)) return undefined;
  return `00-${own.traceId}-${own.spanId}-${own.traceFlags.toString(16).padStart(2, '0')}`;
}

/** A failure's reason is left out, since a backend may quote the prompt in it. */
function describeEnd(span: Span, before: TaskState, { current, usage }: TaskState): void {
  span.setAttributes({
    'a2a.task.state': current.status,
    'gen_ai.usage.input_tokens': usage.inputTokens - before.usage.inputTokens,
    'gen_ai.usage.output_tokens': usage.outputTokens - before.usage.outputTokens,
  });
  if (current.status === 'failed') span.setStatus({ code: SpanStatusCode.ERROR });
}

export function traceRuns(tracer: Tracer): TaskObserver['run'] {
  return async (task, follow) => {
    const { ref, state } = task;
    const { handler, agentId, traceparent } = state.request;
    const attributes = {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.id': agentId,
      'a2a.handler': handler,
      'a2a.partition': ref.partition,
      'a2a.task.id': ref.taskId,
    };
    const span = tracer.startSpan(
      `invoke_agent ${handler}`,
      { kind: SpanKind.CLIENT, attributes },
      parentOf(traceparent),
    );
    try {
      await context.with(trace.setSpan(ROOT_CONTEXT, span), () => follow(traceparentOf(span)));
    } finally {
      if (span.isRecording()) describeEnd(span, state, task.state);
      span.end();
    }
  };
}
