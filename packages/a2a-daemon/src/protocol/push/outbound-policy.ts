import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Range = [Address, number];

/** Which hosts a webhook may reach. Hosts are spelt as `URL` spells them. */
export interface OutboundPolicy {
  /** All that can be told without DNS: a name that passes must still have its addresses checked. */
  allowsHost(host: string): boolean;
  allowsAddress(host: string, address: string): boolean;
}

const globalIPv6 = ipaddr.parseCIDR('2000::/3');
const nat64 = ipaddr.parseCIDR('64:ff9b::/96');
/** Azure's host services, at an address that looks public. */
const azureHost = '168.63.129.16';

function isWithin(address: Address, range: Range): boolean {
  return address.kind() === range[0].kind() && address.match(range);
}

/** An IPv6 address that stands for an IPv4 one is judged as that. */
function parseAddress(text: string): Address {
  const address = ipaddr.process(text);
  return isWithin(address, nat64) ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

function isPublic(address: Address): boolean {
  if (address.range() !== 'unicast') return false;
  return address.kind() === 'ipv6' ? isWithin(address, globalIPv6) : address.toString() !== azureHost;
}

function bareHost(host: string): string {
  return host.toLowerCase().replace(/^\[(.*)]$|\.$/, '$1');
}

function parseEntry(given: string): Range | string {
  const entry = bareHost(given.trim());
  if (ipaddr.IPv4.isValidCIDRFourPartDecimal(entry) || ipaddr.IPv6.isValidCIDR(entry)) return ipaddr.parseCIDR(entry);
  if (ipaddr.IPv4.isValidFourPartDecimal(entry) || ipaddr.IPv6.isValid(entry)) {
    const address = parseAddress(entry);
    return [address, address.toByteArray().length * 8];
  }
  if (/^([\w-]+\.)*[a-z_][\w-]*$/.test(entry)) return entry;
  throw new TypeError(
    `${JSON.stringify(given)} cannot be on the outbound allow list. Give a host name, an address or a CIDR range, ` +
      'such as hooks.internal or 10.1.0.0/16, with no scheme, port or wildcard.',
  );
}

export function createOutboundPolicy(allow: readonly string[] = []): OutboundPolicy {
  const entries = allow.map(parseEntry);
  const names = new Set(entries.filter((entry) => typeof entry === 'string'));
  const ranges = entries.filter((entry) => typeof entry !== 'string');

  function allowsAddress(host: string, text: string): boolean {
    if (names.has(bareHost(host))) return true;
    if (!ipaddr.isValid(text)) return false;
    const address = parseAddress(text);
    return isPublic(address) || ranges.some((range) => isWithin(address, range));
  }

  return {
    allowsAddress,
    allowsHost(host) {
      const name = bareHost(host);
      if (ipaddr.isValid(name)) return allowsAddress(host, name);
      return !/(^|\.)localhost$/.test(name) || ['127.0.0.1', '::1'].some((address) => allowsAddress(host, address));
    },
  };
}
