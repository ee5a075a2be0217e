import { format } from 'node:util';
import type { Logger } from '@a2a-gateway/gateway-core';
import { DiagLogLevel, diag } from '@opentelemetry/api';
import {
  defaultResource,
  detectResources,
  resourceAttributesEnvDetector,
  resourceFromAttributes,
  serviceNameEnvDetector,
} from '@opentelemetry/resources';
import {
  BatchSpanProcessor,
  ParentBasedSampler,
  type Sampler,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from '@opentelemetry/sdk-trace';
import type { TracingConfig } from '../config/telemetry.ts';

export interface Tracing {
  provider: TracerProvider;
  flush(): Promise<void>;
  /** Exports the spans that are left. A collector that is down does not fail the shutdown. */
  close(): Promise<void>;
}

function samplerOf({ sampler, ratio }: TracingConfig): Sampler {
  const fixed = sampler.endsWith('always_on') ? 1 : 0;
  const root = new TraceIdRatioBasedSampler(sampler.endsWith('traceidratio') ? ratio : fixed);
  return sampler.startsWith('parentbased_') ? new ParentBasedSampler({ root }) : root;
}

/** Import this file only when traces are wanted: the SDK is slow to load. */
export async function startTracing(config: TracingConfig, logger: Logger): Promise<Tracing> {
  // The SDK reads only the process's environment, and these may have come from `.env`.
  Object.assign(process.env, config.variables);
  const warn = (...details: unknown[]): void => logger.warn({ reason: format(...details) }, 'could not export traces');
  const ignore = (): void => {};
  diag.setLogger({ error: warn, warn, info: ignore, debug: ignore, verbose: ignore }, DiagLogLevel.WARN);

  const { OTLPTraceExporter } = await (config.protocol === 'http/json'
    ? import('@opentelemetry/exporter-trace-otlp-http')
    : import('@opentelemetry/exporter-trace-otlp-proto'));
  const provider = new TracerProvider({
    sampler: samplerOf(config),
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'a2a-gateway' }))
      .merge(detectResources({ detectors: [resourceAttributesEnvDetector, serviceNameEnvDetector] })),
    spanProcessors: [new BatchSpanProcessor({ exporter: new OTLPTraceExporter() })],
  });
  return {
    provider,
    flush: () => provider.forceFlush().catch((error: unknown) => warn(String(error))),
    close: () => provider.shutdown().catch((error: unknown) => warn(String(error))),
  };
}
