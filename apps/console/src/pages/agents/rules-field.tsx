// biome-ignore-all lint/suspicious/noThenProperty: a rule's own field, and never a function
import type { Json } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { RuleTrialPanel } from './rule-trial.tsx';
import type { Setting } from './settings.ts';

type Rule = { when: string; then: string; approvers?: number };

const outcomes = [
  ['allow', 'Allow'],
  ['deny', 'Deny'],
  ...Array.from({ length: 10 }, (_, index) => [
    `ask ${index + 1}`,
    index === 0 ? 'Ask 1 person' : `Ask ${index + 1} people`,
  ]),
];

/** Nothing, for a value that is no list of rules. It is then edited as JSON. */
export function parseRules(text: string): Rule[] | undefined {
  try {
    const rules = JSON.parse(text || '[]');
    return rules.every((rule: Rule) => typeof rule.when === 'string') ? rules : undefined;
  } catch {
    return undefined;
  }
}

function withOutcome({ when }: Rule, choice: string): Rule {
  const [then = 'ask', people = '1'] = choice.split(' ');
  return people === '1' ? { when, then } : { when, then, approvers: Number(people) };
}

interface RulesFieldProps {
  setting: Setting;
  /** The row's own list as JSON, or empty if it has none. */
  text: string;
  inherited: string;
  agentId?: string;
  onChange(text: string): void;
}

/** The defaults' rules are shown where the row has none. Changing one gives the row a copy of its own. */
export function RulesField({ setting, text, inherited, agentId, onChange }: RulesFieldProps): VNode {
  const rules = parseRules(text || inherited) ?? [];
  const kind = setting.key === 'approval_rules' ? 'request' : 'tool';
  const set = (next: Rule[]): void => onChange(next.length > 0 || !text ? JSON.stringify(next) : '');
  return (
    <fieldset class="field wide rules">
      <legend class="field-name">
        {setting.label} <code>{setting.key}</code>
      </legend>
      <small>
        {setting.description} {!text && inherited && 'These come from the defaults, until you change one. '}
        {text || inherited ? 'If none matches, one person is asked.' : 'There are none.'}
      </small>
      <ol>
        {rules.map((rule, index) => (
          <li key={index}>
            <textarea
              class="mono"
              rows={1}
              aria-label={`Condition ${index + 1}`}
              placeholder={kind === 'request' ? 'data.amount >= 10000' : 'tool == "refund"'}
              autocapitalize="none"
              value={rule.when}
              onInput={(event) => set(rules.with(index, { ...rule, when: event.currentTarget.value }))}
            />
            <select
              aria-label={`Outcome ${index + 1}`}
              value={rule.then === 'ask' ? `ask ${rule.approvers ?? 1}` : rule.then}
              onChange={(event) => set(rules.with(index, withOutcome(rule, event.currentTarget.value)))}
            >
              {outcomes.map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </select>
            <button
              type="button"
              class="quiet"
              aria-label={`Move rule ${index + 1} up`}
              disabled={index === 0}
              onClick={() => set(rules.toSpliced(index, 1).toSpliced(index - 1, 0, rule))}
            >
              Up
            </button>
            <button
              type="button"
              class="quiet"
              aria-label={`Remove rule ${index + 1}`}
              onClick={() => set(rules.toSpliced(index, 1))}
            >
              Remove
            </button>
          </li>
        ))}
      </ol>
      <div class="row">
        <button type="button" onClick={() => set([...rules, { when: '', then: 'ask' }])}>
          Add a rule
        </button>
        {text && rules.length === 0 && (
          <button type="button" onClick={() => onChange('')}>
            Remove the empty list
          </button>
        )}
      </div>
      {(text || inherited) && <RuleTrialPanel kind={kind} rules={rules as Json} agentId={agentId} />}
    </fieldset>
  );
}
