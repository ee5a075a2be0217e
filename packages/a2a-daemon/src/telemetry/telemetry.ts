import type { TaskObserver } from '@a2a-gateway/engine';
import type { Logger } from '@a2a-gateway/gateway-core';
import type { AgentHandler } from '@a2a-gateway/handler';
import { type TracerProvider, trace } from '@opentelemetry/api';
import type { Metrics } from './metrics.ts';
import { traceRuns } from './trace-run.ts';

export interface Telemetry {
  observer: TaskObserver;
  metrics(): Promise<Metrics>;
}

export function createTelemetry(
  options: { handlers: readonly AgentHandler[]; tracerProvider?: TracerProvider },
  logger: Logger,
): Telemetry {
  const { handlers, tracerProvider = trace.getTracerProvider() } = options;
  const traceRun = traceRuns(tracerProvider.getTracer('@a2a-gateway/a2a-daemon'));
  let loading: Promise<Metrics> | undefined;

  /** prom-client is slow to load, so start-up does not wait for it. Events queue on this promise, in order. */
  function metrics(): Promise<Metrics> {
    loading ??= import('./metrics.ts').then(({ createMetrics }) => createMetrics(handlers.map(({ name }) => name)));
    return loading;
  }

  function record(update: (loaded: Metrics) => void): void {
    metrics()
      .then(update)
      .catch((error: unknown) => logger.warn({ err: error }, 'Could not record a metric'));
  }

  const observer: TaskObserver = {
    committed(before, after) {
      if (before?.current === after.current && before.usage === after.usage) return;
      record((loaded) => loaded.committed(before, after));
    },
    run(task, follow) {
      const { handler } = task.state.request;
      record((loaded) => loaded.runsChanged(handler, 1));
      return traceRun(task, follow).finally(() => record((loaded) => loaded.runsChanged(handler, -1)));
    },
    firstText(state) {
      const at = Date.now();
      record((loaded) => loaded.firstText(state, at));
    },
    tookOver: () => record((loaded) => loaded.tookOver()),
    pushed: (config, outcome) => record((loaded) => loaded.pushed(config, outcome)),
  };
  return { observer, metrics };
}
