import type { VNode } from 'preact';

export type Tone = 'neutral' | 'good' | 'bad' | 'waiting' | 'active';
export type Look = readonly [label: string, tone: Tone];

export function Badge({ look: [label, tone] }: { look: Look }): VNode {
  return <span class={`badge ${tone}`}>{label}</span>;
}
