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

/** Nothing unless the standard variables ask for traces. */
export function readTracing(variables: Variables): TracingConfig | undefined {
  if (variables.flag('OTEL_SDK_DISABLED')) return undefined;
  const exporter = variables.choice('OTEL_TRACES_EXPORTER', ['otlp', 'none']);
  const endpoint = variables.httpUrl(['OTEL_EXPORTER_OTLP_TRACES_ENDPOINT', 'OTEL_EXPORTER_OTLP_ENDPOINT']);
  if (exporter === 'none' || !(exporter || endpoint)) return undefined;
  const protocols = ['OTEL_EXPORTER_OTLP_TRACES_PROTOCOL', 'OTEL_EXPORTER_OTLP_PROTOCOL'];
  const toRatio = (text: string): number | undefined =>
    Number(text) >= 0 && Number(text) <= 1 ? Number(text) : undefined;
  return {
    protocol: variables.choice(protocols, ['http/protobuf', 'http/json']) ?? 'http/protobuf',
    sampler: variables.choice('OTEL_TRACES_SAMPLER', samplers) ?? 'parentbased_always_on',
    ratio: variables.parse('OTEL_TRACES_SAMPLER_ARG', 'a number from 0 to 1', toRatio) ?? 1,
    variables: Object.fromEntries(Object.entries(variables.env).filter(([name]) => name.startsWith('OTEL_'))),
  };
}
