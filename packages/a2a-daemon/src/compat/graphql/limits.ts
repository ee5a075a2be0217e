import { type DocumentNode, type FragmentDefinitionNode, GraphQLError, Kind, type SelectionSetNode } from 'graphql';

export const limits = {
  tokens: 1_000,
  /** The standard introspection query is 15 deep and selects under 300 fields. */
  depth: 20,
  fields: 500,
  cost: 50_000,
  costPerQuery: 1_000,
  /** Characters of JSON. */
  size: 64_000_000,
  pageSize: 1_000,
};

type Fragments = Readonly<Record<string, FragmentDefinitionNode | undefined>>;

export function tooComplex(message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code: 'LIMIT_EXCEEDED' } });
}

/** Counts with fragments written out. It stops at the limits, so neither a cycle nor a doubling chain runs long. */
export function countFields(sets: readonly (SelectionSetNode | undefined)[], fragments: Fragments): number {
  let count = 0;
  function walk(set: SelectionSetNode | undefined, depth: number): void {
    if (set && depth > limits.depth) throw tooComplex(`The query nests deeper than ${limits.depth} levels.`);
    for (const selection of set?.selections ?? []) {
      if (++count > limits.fields)
        throw tooComplex(`The query selects more than ${limits.fields} fields, with its fragments written out.`);
      if (selection.kind === Kind.FRAGMENT_SPREAD) walk(fragments[selection.name.value]?.selectionSet, depth);
      else walk(selection.selectionSet, selection.kind === Kind.FIELD ? depth + 1 : depth);
    }
  }
  for (const set of sets) walk(set, 1);
  return count;
}

/** Whether a field of this name is selected at any depth. The document has passed `checkDocumentSize`. */
export function selects(name: string, sets: readonly (SelectionSetNode | undefined)[], fragments: Fragments): boolean {
  return sets.some((set) =>
    set?.selections.some((selection) => {
      if (selection.kind === Kind.FIELD && selection.name.value === name) return true;
      const inner = selection.kind === Kind.FRAGMENT_SPREAD ? fragments[selection.name.value] : selection;
      return selects(name, [inner?.selectionSet], fragments);
    }),
  );
}

/** Runs before validation, some of whose rules are slow on such documents. */
export function checkDocumentSize({ definitions }: DocumentNode): void {
  const fragments: Record<string, FragmentDefinitionNode> = Object.create(null);
  for (const node of definitions) if (node.kind === Kind.FRAGMENT_DEFINITION) fragments[node.name.value] = node;
  for (const node of definitions) if ('selectionSet' in node) countFields([node.selectionSet], fragments);
}
