// Which IP addresses are public.
import type * as IpAddr from 'ipaddr.js';

/** The only part of IPv6 that is given out for use on the internet. */
const GLOBAL_UNICAST = '2000::/3';
/** These hold an IPv4 address in their last bits. The second is how an IPv6-only network reaches every IPv4 server. */
const CARRYING_IPV4 = ['::ffff:0:0/96', '64:ff9b::/96'];

/** False for every special range, and for what is no address at all. */
export function isPublicAddress(text: string): boolean {
  // Loaded on first use, since most backends never grant `http`.
  const ipaddr: typeof IpAddr = require('ipaddr.js');
  if (ipaddr.IPv4.isValidFourPartDecimal(text)) return ipaddr.IPv4.parse(text).range() === 'unicast';
  if (!ipaddr.IPv6.isValid(text)) return false;
  const address = ipaddr.IPv6.parse(text);
  const isIn = (range: string): boolean => address.match(ipaddr.IPv6.parseCIDR(range));
  if (CARRYING_IPV4.some(isIn)) return isPublicAddress(address.toByteArray().slice(-4).join('.'));
  return isIn(GLOBAL_UNICAST) && address.range() === 'unicast';
}
