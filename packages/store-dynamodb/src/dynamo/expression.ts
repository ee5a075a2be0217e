/** An item's attributes. */
export type Item = Record<string, unknown>;

/** A condition such as `#seq < :seq`, with its values. `#name` stands for the attribute `name`. */
export interface Condition {
  text: string;
  values?: Item;
}

export const exists = (attribute: string): Condition => ({ text: `attribute_exists(#${attribute})` });
export const lacks = (attribute: string): Condition => ({ text: `attribute_not_exists(#${attribute})` });

export function compare(attribute: string, operator: '=' | '<' | '<=' | '>' | '>=', value: unknown): Condition {
  return { text: `#${attribute} ${operator} :${attribute}`, values: { [attribute]: value } };
}

export function between(attribute: string, low: string, high: string): Condition {
  return { text: `#${attribute} BETWEEN :low AND :high`, values: { low, high } };
}

export function startsWith(attribute: string, prefix: string): Condition {
  return { text: `begins_with(#${attribute}, :prefix)`, values: { prefix } };
}

export function join(operator: 'AND' | 'OR', ...conditions: (Condition | undefined)[]): Condition {
  const given = conditions.filter((condition) => condition !== undefined);
  return {
    text: given.map(({ text }) => text).join(` ${operator} `),
    values: Object.assign({}, ...given.map(({ values }) => values)),
  };
}

/** Sets each attribute of `set`, or removes it if it is null, and adds to each of `add`. */
export function changes(set: Item, add: Item = {}): Condition {
  const kept = Object.keys(set).filter((name) => set[name] !== null);
  const clauses = {
    SET: kept.map((name) => `#${name} = :new_${name}`),
    REMOVE: Object.keys(set)
      .filter((name) => set[name] === null)
      .map((name) => `#${name}`),
    ADD: Object.keys(add).map((name) => `#${name} :new_${name}`),
  };
  return {
    text: Object.entries(clauses)
      .flatMap(([verb, items]) => (items.length > 0 ? `${verb} ${items.join(', ')}` : []))
      .join(' '),
    values: Object.fromEntries([...kept, ...Object.keys(add)].map((name) => [`new_${name}`, add[name] ?? set[name]])),
  };
}

/** The placeholders of a request's expressions. DynamoDB refuses an empty map of either kind. */
export function placeholders(...expressions: (Condition | undefined)[]): {
  ExpressionAttributeNames?: Record<string, string>;
  ExpressionAttributeValues?: Item;
} {
  const { text, values = {} } = join('AND', ...expressions);
  const names = (text.match(/#\w+/g) ?? []).map((name) => [name, name.slice(1)]);
  const given = Object.entries(values).map(([name, value]) => [`:${name}`, value]);
  return {
    ExpressionAttributeNames: names.length > 0 ? Object.fromEntries(names) : undefined,
    ExpressionAttributeValues: given.length > 0 ? Object.fromEntries(given) : undefined,
  };
}
