// Checks that no directory has an import cycle among its children, files and folders alike. Type imports count.
// That covers cycles between any files: each shows in the deepest directory that holds all of its files.
// Arguments name the directories to check. The default is every package's src.
import { dirname, join, sep } from 'node:path';
import { importsUnder } from './imports.ts';
import { readPackages, root } from './workspace.ts';

/** From a file or folder to each sibling that it imports, with the imports that do so. */
type Graph = Map<string, Map<string, string[]>>;

function graphOf(cwd: string, directory: string): Graph {
  const graph: Graph = new Map();
  for (const { file, specifier } of importsUnder(cwd, directory)) {
    if (!specifier.startsWith('.')) continue;
    const [from, to] = [file.split(sep), join(dirname(file), specifier).split(sep)];
    const depth = from.findIndex((name, index) => name !== to[index]) + 1 || from.length;
    const [child, sibling] = [from.slice(0, depth).join(sep), to.slice(0, depth).join(sep)];
    const edges = graph.get(child) ?? new Map<string, string[]>();
    graph.set(child, edges.set(sibling, [...(edges.get(sibling) ?? []), `${file} imports ${specifier}`]));
  }
  return graph;
}

/** The shortest way from a node back to itself, with the node at both ends. */
function cycleThrough(graph: Graph, start: string): string[] | undefined {
  const ways = new Map([[start, [start]]]);
  for (const [node, way] of ways) {
    for (const next of graph.get(node)?.keys() ?? []) {
      if (next === start) return [...way, start];
      if (!ways.has(next)) ways.set(next, [...way, next]);
    }
  }
  return undefined;
}

function describe(graph: Graph, cycle: string[]): string {
  const steps = cycle.slice(1).map((to, index) => {
    const [first, ...others] = graph.get(cycle[index] ?? '')?.get(to) ?? [];
    return `  ${first}${others.length > 0 ? ` (and ${others.length} more)` : ''}`;
  });
  return [`Cycle: ${cycle.join(' -> ')}`, ...steps].join('\n');
}

function cyclesOf(graph: Graph): string[] {
  const cycles = [...graph.keys()].map((node) => cycleThrough(graph, node)).filter((cycle) => cycle !== undefined);
  const distinct = new Map(cycles.toReversed().map((cycle) => [cycle.slice(1).sort().join(), cycle]));
  return [...distinct.values()].map((cycle) => describe(graph, cycle)).sort();
}

const given = process.argv.slice(2);
const sources = readPackages('packages/*', 'apps/*', 'testbed', 'bench', 'examples').map(
  ({ directory }) => `${directory}/src`,
);
const graphs = given.length > 0 ? given.map((each) => graphOf('.', each)) : sources.map((each) => graphOf(root, each));
const problems = graphs.flatMap(cyclesOf);
console.log(problems.join('\n') || 'There are no import cycles.');
process.exitCode = problems.length > 0 ? 1 : 0;
