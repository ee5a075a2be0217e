import markdownIt, { type Token } from 'markdown-it';
import { type ComponentChildren, h, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';

const parser = markdownIt({ html: false, breaks: true });
/** A growing answer is parsed again at each piece, so a longer one stays plain. */
const maxLength = 100_000;

/** An agent chose the address, so the link shows it, and tells the other site nothing. */
function toLink(address: string, children: ComponentChildren): VNode {
  if (!/^(https?:\/\/|mailto:)/i.test(address)) return <span title={address}>{children}</span>;
  return (
    <a href={address} title={address} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function toLeaf(token: Token): ComponentChildren {
  switch (token.type) {
    case 'inline':
      return toNodes(token.children ?? []);
    case 'fence':
    case 'code_block':
      return <pre dir="ltr">{token.content}</pre>;
    case 'code_inline':
      return <code dir="ltr">{token.content}</code>;
    case 'softbreak':
    case 'hardbreak':
      return '\n';
    case 'hr':
      return <hr />;
    // Loading an image would tell its host what the agent put in the address.
    case 'image':
      return toLink(String(token.attrGet('src')), `Image: ${token.content || 'not shown'}`);
    default:
      return token.content;
  }
}

function toElement(token: Token, children: ComponentChildren[]): ComponentChildren {
  const { tag, hidden, block, level } = token;
  if (hidden) return children;
  if (tag === 'a') return toLink(String(token.attrGet('href')), children);
  // An answer's headings are not the page's.
  if (/^h\d$/.test(tag)) return h('p', { class: 'heading', dir: 'auto' }, children);
  return h(tag, { dir: block && level === 0 ? 'auto' : undefined, start: token.attrGet('start') }, children);
}

/** Elements are made from tokens, never from markup, which the page's policy forbids. */
function toNodes(tokens: Token[]): ComponentChildren[] {
  const parents: { token: Token; siblings: ComponentChildren[] }[] = [];
  let nodes: ComponentChildren[] = [];
  for (const token of tokens) {
    const parent = token.nesting === -1 ? parents.pop() : undefined;
    if (parent) {
      parent.siblings.push(toElement(parent.token, nodes));
      nodes = parent.siblings;
    } else if (token.nesting === 1) {
      parents.push({ token, siblings: nodes });
      nodes = [];
    } else {
      nodes.push(toLeaf(token));
    }
  }
  return nodes;
}

export function Markdown({ text }: { text: string }): VNode {
  return useMemo(
    () => (
      <div class="markdown">{text.length > maxLength ? <p dir="auto">{text}</p> : toNodes(parser.parse(text, {}))}</div>
    ),
    [text],
  );
}
