import type { Variables } from './variables.ts';

const samplers = [
  'always_on',
  'always_off',
  'traceidratio',
  'parentbased_always_on',
  'parentbased_always_off',
  'parentbased_traceidratio',
] as const;

export interface TracingConfig {
  protocol: 'http/protobuf' | 'http/json';
  sampler: (typeof samplers)[number];
  ratio: number;
  /** Every `OTEL_` variable. The SDK reads the rest of its settings from these itself. */
  variables: Record<string, string | undefined>;
}

const ignored = 'It is ignored.';
const off = 'No traces are exported.';
const endpointNames = ['OTEL_EXPORTER_OTLP_TRACES_ENDPOINT', 'OTEL_EXPORTER_OTLP_ENDPOINT'];
const protocolNames = ['OTEL_EXPORTER_OTLP_TRACES_PROTOCOL', 'OTEL_EXPORTER_OTLP_PROTOCOL'];

function readExporters(variables: Variables): string[] | undefined {
  const exporters = variables.list('OTEL_TRACES_EXPORTER')?.map((name) => name.toLowerCase());
  if (exporters?.some((name) => name !== 'otlp' && name !== 'none')) {
    variables.problem('OTEL_TRACES_EXPORTER names an exporter other than otlp.');
  }
  return exporters;
}

function readSampling(variables: Variables): Pick<TracingConfig, 'sampler' | 'ratio'> {
  const sampler = variables.choice('OTEL_TRACES_SAMPLER', samplers) ?? 'parentbased_always_on';
  const toRatio = (text: string): number | undefined =>
    Number(text) >= 0 && Number(text) <= 1 ? Number(text) : undefined;
  return { sampler, ratio: variables.parse('OTEL_TRACES_SAMPLER_ARG', 'a number from 0 to 1', toRatio) ?? 1 };
}

function readProtocol(variables: Variables): TracingConfig['protocol'] | undefined {
  return variables.choice(protocolNames, ['http/protobuf', 'http/json']);
}

/**
 * Nothing unless the standard variables ask for traces. A platform sets them for all its programs, so OpenTelemetry's
 * specification has an unsupported value ignored, with a warning.
 */
export function readTracing(variables: Variables): TracingConfig | undefined {
  if (variables.tolerate(ignored, (lenient) => lenient.flag('OTEL_SDK_DISABLED'))) return undefined;
  const exporters = variables.tolerate(ignored, readExporters);
  if (exporters && !exporters.includes('otlp')) return undefined;
  const endpoint = variables.tolerate(off, (lenient) => lenient.httpUrl(endpointNames));
  if (variables.nameOf(endpointNames) ? !endpoint : !exporters) return undefined;
  // Without an endpoint the protocol chooses the port, so ignoring it would send spans to one that nobody named.
  const protocol = endpoint
    ? variables.tolerate('Traces are sent as http/protobuf.', readProtocol)
    : readProtocol(variables);
  return {
    protocol: protocol ?? 'http/protobuf',
    ...variables.tolerate(ignored, readSampling),
    variables: Object.fromEntries(Object.entries(variables.env).filter(([name]) => name.startsWith('OTEL_'))),
  };
}
