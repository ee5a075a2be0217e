import type { Json, Part } from '@a2a-gateway/handler';
import { LRUCache } from 'lru-cache';
import { isJsonObject } from '../storable.ts';
import type { Condition, Input } from './condition.ts';
import { type Rule, type RuleKind, ruleVariables, type Verdict } from './rule.ts';

/** Each is asked for only if a condition names it, and throws if it is missing or ambiguous. */
export type Facts = Record<string, () => Json>;

type Language = typeof import('./condition.ts');

/** For a whole list, in steps of about a microsecond. */
const maxCost = 100_000;

/** The fields of all data parts as one object. A single part is taken as it is. */
export function dataOf(parts: readonly Part[]): Json {
  const values = parts.flatMap((part) => (part.type === 'data' ? [part.data] : []));
  if (values.length === 1) return values[0] ?? null;
  const entries = values.flatMap((value) => (isJsonObject(value) ? Object.entries(value) : []));
  if (values.every(isJsonObject) && new Set(entries.map(([name]) => name)).size === entries.length)
    return Object.fromEntries(entries);
  throw new Error('the data parts repeat a field, or are not all objects');
}

/** Evaluates approval rules. The language is loaded when the first agent with rules is. */
export class Rulebook {
  readonly #conditions = new LRUCache<string, Condition>({
    maxSize: 1_000_000,
    sizeCalculation: (_, source) => source.length,
  });
  #language: Language | undefined;

  async load(): Promise<void> {
    this.#language ??= await import('./condition.ts');
  }

  /** A sentence for each rule that does not compile. */
  problems(kind: RuleKind, rules: readonly Rule[]): string[] {
    return rules.flatMap(({ when }, index) => {
      try {
        this.#compile(kind, when);
        return [];
      } catch (error) {
        return `${index}.when: ${messageOf(error)}`;
      }
    });
  }

  /** The first match decides. When a rule fails, as many are asked as any rule wants, since that one may be the rule meant. */
  judge(kind: RuleKind, rules: readonly Rule[], facts: Facts): Verdict {
    const inputs = new Map<string, Input>();
    let spent = 0;
    for (const [index, { when, then, approvers = 1 }] of rules.entries()) {
      try {
        const condition = this.#compile(kind, when);
        const used = [...condition.variables].map((name) => [name, this.#input(inputs, name, facts)] as const);
        const total = (key: 'values' | 'characters'): number => used.reduce((sum, [, { size }]) => sum + size[key], 0);
        spent += condition.cost({ values: total('values'), characters: total('characters') + when.length });
        if (spent > maxCost) throw new Error('the input is too large for these rules');
        if (condition.test(Object.fromEntries(used.map(([name, { value }]) => [name, value]))))
          return { outcome: then, approvers, rule: index };
      } catch (error) {
        const problem = `Rule ${index + 1} could not be applied: ${messageOf(error)}.`;
        return { outcome: 'ask', approvers: mostApprovers(rules), rule: index, problem };
      }
    }
    return { outcome: 'ask', approvers: 1, problem: 'No rule matched.' };
  }

  #input(inputs: Map<string, Input>, name: string, facts: Facts): Input {
    const input = inputs.get(name) ?? this.#loaded().toInput(facts[name]?.() ?? null);
    inputs.set(name, input);
    return input;
  }

  #compile(kind: RuleKind, source: string): Condition {
    const condition = this.#conditions.get(source) ?? this.#loaded().compileCondition(source);
    this.#conditions.set(source, condition);
    const known: readonly string[] = ruleVariables[kind];
    const unknown = [...condition.variables].find((name) => !known.includes(name));
    if (unknown !== undefined) throw new Error(`there is no ${unknown} here, only ${known.join(', ')}`);
    return condition;
  }

  #loaded(): Language {
    if (!this.#language) throw new Error('the rule language is not loaded');
    return this.#language;
  }
}

export function mostApprovers(rules: readonly Rule[]): number {
  return Math.max(1, ...rules.map(({ approvers = 1 }) => approvers));
}

function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace('<input>:', 'at ').slice(0, 200);
}
