export interface PathPattern {
  regex: RegExp;
  /** One digit a segment, lower for a more literal one, so that sorting as text puts the most specific first. */
  rank: string;
}

const parameter = /\{([A-Za-z_]\w*)\}/;
const restParameter = /^\{\*([A-Za-z_]\w*)\}$/;

export function compilePath(path: string): PathPattern {
  if (!path.startsWith('/')) throw new TypeError(`The path ${JSON.stringify(path)} must start with "/".`);
  const segments = path.replace(/\/+$/, '').split('/').slice(1);
  const names: string[] = [];
  let source = '';
  let rank = '';
  for (const [index, segment] of segments.entries()) {
    if (segment === '') {
      source += '/?';
      continue;
    }
    const rest = index === segments.length - 1 ? restParameter.exec(segment)?.[1] : undefined;
    if (rest !== undefined) {
      names.push(rest);
      source += `(?:/|$)(?<${rest}>.*)`;
      rank += '3';
      continue;
    }
    const [before = '', name, after = '', ...more] = segment.split(parameter);
    if (more.length > 0 || /[{}?#\s]/.test(before + after)) {
      throw new TypeError(
        `The path ${JSON.stringify(path)} cannot have the segment ${JSON.stringify(segment)}. ` +
          'Use plain text, one {name} a segment, or {*name} at the end.',
      );
    }
    if (name !== undefined) names.push(name);
    source += `/${literal(before)}${name === undefined ? '' : `(?<${name}>[^/]+)`}${literal(after)}`;
    rank += name === undefined ? '0' : before || after ? '1' : '2';
  }
  if (new Set(names).size < names.length) throw new TypeError(`The path ${JSON.stringify(path)} repeats a name.`);
  if (names.includes('part_id') && !names.includes('endpoint_id')) {
    throw new TypeError(`The path ${JSON.stringify(path)} has {part_id}, so it needs {endpoint_id} too.`);
  }
  return { regex: new RegExp(`^${source}/?$`), rank };
}

/** Paths that differ only in their parameters' names, or a trailing slash, have one shape. */
export function pathShape(path: string): string {
  return path
    .replace(/\{(\*?)\w+\}/g, '{$1}')
    .replace(/\/+/g, '/')
    .replace(/\/$/, '');
}

/** Express takes every parenthesis in a pattern for a group, even an escaped one. */
function literal(text: string): string {
  return encodeURI(text).replace(/[.*+^$()]/g, (mark) => `\\x${mark.charCodeAt(0).toString(16)}`);
}
