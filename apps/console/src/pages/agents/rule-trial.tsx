import type { Json, Role, RuleTrial, Verdict } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Badge, type Look } from '../../ui/badge.tsx';
import { Field } from '../../ui/field.tsx';
import { Problem } from '../../ui/states.tsx';
import { useAction } from '../../ui/use-action.ts';
import { useDraft } from '../../workspace/drafts.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { parseJson } from './settings.ts';

const labels = { request: ['Sample text', 'Sample data'], tool: ['Sample tool', 'Sample arguments'] } as const;
const emptySample = { text: '', json: '', subject: '', role: 'caller' };

function lookOf({ outcome, approvers }: Verdict): Look {
  if (outcome === 'ask') return [approvers === 1 ? 'Asks 1 person' : `Asks ${approvers} people`, 'waiting'];
  return outcome === 'allow' ? ['Allows it', 'good'] : ['Denies it', 'bad'];
}

function causeOf({ rule, problem }: Verdict): string {
  return problem ?? (rule === undefined ? 'No rule matched.' : `Rule ${rule + 1} matched.`);
}

/** Tries the rules as they are typed, saved or not. */
export function RuleTrialPanel(props: { kind: RuleTrial['kind']; rules: Json; agentId?: string }): VNode {
  const { kind, rules, agentId } = props;
  const { api, me } = useWorkspace();
  const [sample, setSample] = useDraft(`sample ${kind}`, emptySample);
  const [tried, setTried] = useState<{ asked: string; verdict?: Verdict }>();
  const { run, busy, error } = useAction();
  const asked = JSON.stringify([rules, sample, agentId]);
  const isCurrent = tried?.asked === asked;
  const [textLabel, jsonLabel] = labels[kind];

  const bind = (key: keyof typeof sample): { value: string; onInput(event: Event): void } => ({
    value: sample[key],
    onInput: ({ currentTarget }) =>
      setSample((last) => ({ ...last, [key]: (currentTarget as HTMLInputElement).value })),
  });

  async function attempt(): Promise<void> {
    setTried({ asked });
    const { text, subject, role } = sample;
    const json = sample.json.trim() ? parseJson(sample.json, jsonLabel) : undefined;
    const judged = kind === 'request' ? { text, data: json } : { tool: text || undefined, arguments: json };
    const caller = { subject: subject.trim() || me.subject, role: role as Role };
    const body = { kind, rules, sample: { ...judged, caller, agentId } };
    setTried({ asked, verdict: await api.call('POST rules/try', { body }) });
  }

  // Text areas, since Enter in an input would save the form around them.
  return (
    <details class="inset">
      <summary>Try them on a sample</summary>
      <div class="fields">
        <Field label={textLabel}>{(ids) => <textarea {...ids} {...bind('text')} rows={1} dir="auto" />}</Field>
        <Field label={jsonLabel}>
          {(ids) => <textarea {...ids} {...bind('json')} rows={1} class="mono" placeholder='{"amount": 700}' />}
        </Field>
        <Field label="Sender">
          {(ids) => <textarea {...ids} {...bind('subject')} rows={1} placeholder={me.subject} />}
        </Field>
        <Field label="Sender’s role">
          {(ids) => (
            <select {...ids} {...bind('role')}>
              {['caller', 'operator', 'admin'].map((role) => (
                <option key={role}>{role}</option>
              ))}
            </select>
          )}
        </Field>
        <div class="wide stack">
          <div class="row">
            <button type="button" aria-busy={busy} onClick={() => run(attempt)}>
              Try
            </button>
            <p class="outcome" role="status">
              {isCurrent && tried.verdict && (
                <>
                  <Badge look={lookOf(tried.verdict)} /> {causeOf(tried.verdict)}
                </>
              )}
            </p>
          </div>
          {isCurrent && <Problem message={error} />}
        </div>
      </div>
    </details>
  );
}
