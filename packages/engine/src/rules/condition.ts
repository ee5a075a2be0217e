import type { Json } from '@a2a-gateway/handler';
import { type CelInput, celEnv, isCelError, parse, plan } from '@bufbuild/cel';
import { isJsonObject } from '../storable.ts';

type Expression = ReturnType<typeof parse>['expr'];

/** How large the values that a condition reads are. */
interface Size {
  values: number;
  characters: number;
}

/** A value as a condition sees it. */
export interface Input {
  value: CelInput;
  size: Size;
}

/** A CEL condition whose cost is known before it runs. */
export interface Condition {
  variables: ReadonlySet<string>;
  /** An upper bound, in steps of about a microsecond. */
  cost(size: Size): number;
  /** It throws if the condition fails, or gives something other than true or false. */
  test(values: Record<string, CelInput>): boolean;
}

const environment = celEnv();
const functions = new Set([...environment.funcs].map(({ name }) => name));
const operators = new Set(['_&&_', '_||_', '_?_:_', '_[_]', '!_', '@not_strictly_false']);
const comparisons = new Set(['_==_', '_!=_', '_<_', '_<=_', '_>_', '_>=_', 'startsWith', 'endsWith']);
const typeNames = new Set(['int', 'uint', 'double', 'bool', 'string', 'bytes', 'list', 'map', 'null_type', 'type']);
const charactersPerStep = 100;

/** Objects become maps: the library would take one with a `$typeName` field for a protobuf message. */
export function toInput(json: Json): Input {
  const size = { values: 0, characters: 0 };
  const convert = (value: Json): CelInput => {
    size.values++;
    if (typeof value === 'string') size.characters += value.length;
    if (Array.isArray(value)) return value.map(convert);
    if (!isJsonObject(value)) return value;
    const entries = Object.entries(value);
    for (const [name] of entries) size.characters += name.length;
    // Some backends read "Amount" as "amount".
    if (new Set(entries.map(([name]) => name.toLowerCase())).size < entries.length)
      throw new Error('two fields have one name but for its case');
    return new Map(entries.map(([name, item]) => [name, convert(item)]));
  };
  return { value: convert(json), size };
}

/** RE2 takes time in proportion to the text times the pattern, with its counted repetitions written out. */
function patternWeight(pattern: Expression | undefined): number {
  const constant = pattern?.exprKind.case === 'constExpr' ? pattern.exprKind.value.constantKind : undefined;
  if (constant?.case !== 'stringValue') throw new Error('matches needs a pattern in quotes');
  const tried = plan(environment, parse('"".matches(pattern)'))({ pattern: constant.value });
  if (isCelError(tried)) throw new Error(tried.message);
  const counts = [...constant.value.matchAll(/\{(?:\d*,)?(\d+),?\}/g)].map(([, count]) => Math.max(1, Number(count)));
  return (
    1 +
    (constant.value.length *
      Math.min(
        1_000,
        counts.reduce((product, count) => product * count, 1),
      )) /
      20
  );
}

function isField(expression: Expression | undefined): boolean {
  const kind = expression?.exprKind;
  if (kind?.case === 'selectExpr') return isField(kind.value.operand);
  if (kind?.case === 'callExpr') return kind.value.function === '_[_]' && isField(kind.value.args[0]);
  return kind?.case === 'identExpr';
}

/** The length of a list that holds only constants. */
function constantsIn(expression: Expression | undefined): number | undefined {
  const elements = expression?.exprKind.case === 'listExpr' ? expression.exprKind.value.elements : undefined;
  return elements?.every(({ exprKind }) => exprKind.case === 'constExpr') ? elements.length : undefined;
}

type Cost = (size: Size) => number;

/** Checks the names in an expression, and works out its cost. `scope` has the variables of the loops around it. */
function analyse(expression: Expression | undefined, scope: readonly string[], use: (name: string) => void): Cost {
  const sum = (parts: readonly (Expression | undefined)[], names = scope): Cost => {
    const costs = parts.map((part) => analyse(part, names, use));
    return (size) => costs.reduce((total, cost) => total + cost(size), 1);
  };
  const kind = expression?.exprKind;
  switch (kind?.case) {
    case 'identExpr':
      if (!scope.includes(kind.value.name) && !typeNames.has(kind.value.name)) use(kind.value.name);
      return () => 1;
    case 'selectExpr':
      return sum([kind.value.operand]);
    case 'listExpr':
      return sum(kind.value.elements);
    case 'structExpr':
      if (kind.value.messageName) throw new Error(`there is no type ${kind.value.messageName}`);
      return sum(
        kind.value.entries.flatMap(({ keyKind, value }) => [
          keyKind.case === 'mapKey' ? keyKind.value : undefined,
          value,
        ]),
      );
    case 'callExpr': {
      const { function: name, target, args } = kind.value;
      if (!functions.has(name) && !operators.has(name)) throw new Error(`there is no function ${name}`);
      const parts = sum([target, ...args]);
      if (name === 'matches') {
        const weight = patternWeight(args.at(-1));
        return (size) => parts(size) + (size.characters + 100) * weight;
      }
      const isAgainstConstant = comparisons.has(name) && args.some(({ exprKind }) => exprKind.case === 'constExpr');
      if (operators.has(name) || isAgainstConstant) return parts;
      return (size) => parts(size) + size.values + size.characters / charactersPerStep;
    }
    case 'comprehensionExpr': {
      const { iterRange, iterVar, accuVar, loopCondition, loopStep, result } = kind.value;
      const [range, step] = [sum([iterRange]), sum([loopCondition, loopStep, result], [...scope, iterVar, accuVar])];
      const written = constantsIn(iterRange);
      // A loop over a result could double it at each level.
      if (written === undefined && !isField(iterRange))
        throw new Error('all, exists and their kind go over a field or a list of constants, not over a result');
      return (size) => range(size) + (written ?? size.values) * step(size);
    }
    default:
      return () => 1;
  }
}

/** It throws, in words for whoever wrote the condition, unless it parses and names only what exists. */
export function compileCondition(source: string): Condition {
  const parsed = parse(source);
  const variables = new Set<string>();
  const cost = analyse(parsed.expr, [], (name) => variables.add(name));
  const run = plan(environment, parsed);
  return {
    variables,
    cost,
    test(values) {
      const result = run(values);
      if (typeof result === 'boolean') return result;
      throw new Error(isCelError(result) ? result.message : 'it gives neither true nor false');
    },
  };
}
