import { isIPv6 } from 'node:net';

/** One IPv6 customer has a whole /64 to send from, so that counts as one address. */
export function addressKey(address = 'unknown'): string {
  // Some proxies append the client's port, which changes with every connection.
  const ipv4 = /^(?:::ffff:)?(\d+\.\d+\.\d+\.\d+)(?::\d+)?$/i.exec(address)?.[1];
  if (ipv4 !== undefined) return ipv4;
  const bare = address.replace(/^\[(.*)\](?::\d+)?$/, '$1');
  if (!isIPv6(bare)) return address.slice(0, 64);
  const [head = [], tail = []] = bare.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => Number.parseInt(group, 16).toString(16))
    .join(':');
}
