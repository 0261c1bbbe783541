import { isIP } from 'node:net';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareHosts } from '../../src/values/compare.js';
import { endpointOf } from '../../src/values/endpoint.js';
import { cidr, formatCidr, formatIp, overlaps, parseCidr, parseIp } from '../../src/values/ip.js';
import { isPlaceholder } from '../../src/values/placeholder.js';
import { spell, valueOf } from '../../src/values/value.js';
import { formatVersion, parseVersion, since, versions, versionsFrom } from '../../src/values/version.js';
import { textOf } from '../support/lint.js';

const value = (written) => valueOf(textOf(written));

test.each([
  '203.0.x.x',
  'x.x.x.x',
  '192.168.1.XX',
  'PUBIP-OF-LB',
  'xxx',
  '<server-ip>',
  'https://MASTER_IP:6443',
  'https://SERVER:6443',
  'vX.Y.Z+k3s1',
  'v1.x.y',
  '__NODE_IP__',
  'your-server-ip',
  'changeme',
  '${ip}',
])('%s is a placeholder', (written) => expect(isPlaceholder(written)).toBe(true));

test.each([
  '10.0.0.300',
  'k3s.example.com',
  'Compute0',
  'v1.31.4',
  'node_1',
  'a=b:NoSchedule',
  'FD00:42::/56',
  'proxmox.lan',
  '*.example.com',
  'sphere.example.com',
])('%s is a value', (written) => expect(isPlaceholder(written)).toBe(false));

test.each([
  ['203.0.x.x', '10.8.0.3', 'different'],
  ['203.0.x.x', '203.0.113.1', 'undecided'],
  ['203.0.x.x', '203.0.x.x', 'undecided'],
  ['PUBIP-OF-LB', '10.8.0.3', 'undecided'],
  ['fd00::1', 'fd00:0::0001', 'same'],
  ['Node.example.com.', 'node.example.com', 'same'],
])('%s and %s are %s', (a, b, result) => expect(compareHosts(value(a), value(b))).toBe(result));

test.each([
  ['https://10.0.0.1:6443', ['https', '10.0.0.1', 6443]],
  ['https://[fd00::1]:6443/x', ['https', 'fd00::1', 6443]],
  ['api.example.com', ['not set', 'api.example.com', 'absent']],
  ['https://<ip>:6443', ['https', '<ip>', 6443]],
])('splits the endpoint %s', (url, parts) => {
  const { scheme, host, port } = endpointOf(value(url));
  expect([spell(scheme), spell(host), port.value ?? port.state]).toEqual(parts);
});

test('accepts the addresses that Node accepts, and formats them to the same value', () => {
  const nearMisses = fc.string({ unit: fc.constantFrom('1', '25', '256', 'f', ':', '::', '.'), maxLength: 12 });
  const property = fc.property(fc.oneof(fc.ipV4(), fc.ipV6(), nearMisses), (text) => {
    const ip = parseIp(text);
    expect(ip?.family ?? 0).toBe(isIP(text));
    if (ip) expect(parseIp(formatIp(ip)).bits).toBe(ip.bits);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('ranges are compared with their host bits masked off', () => {
  expect(formatCidr(cidr('10.100.0.0/12'))).toBe('10.96.0.0/12');
  expect(overlaps(cidr('10.100.0.0/12'), cidr('10.96.0.0/24'))).toBe(true);
  expect(overlaps(cidr('10.42.0.0/16'), cidr('10.43.0.0/16'))).toBe(false);
  expect(['10.42/16', '10.0.0.0/33', '10.0.0.0'].map(parseCidr)).toEqual([undefined, undefined, undefined]);
});

test.each([
  ['v1.30.2+k3s1', '1.30.2'],
  ['v1.30.2-k3s1', '1.30.2'],
  ['1.31.4-1.1', '1.31.4'],
  ['1.31.*', '1.31'],
  ['v1.30', '1.30'],
])('reads the version %s as %s', (written, shown) => expect(formatVersion(parseVersion(written))).toBe(shown));

test('a statement holds for a range always, never or sometimes', () => {
  const ranges = [versions('1.30'), versions('1.29'), versions('1.29', '1.31'), versionsFrom('1.31')];
  expect(ranges.map((range) => since(range, '1.30'))).toEqual(['always', 'never', 'sometimes', 'always']);
  expect(since(versions('1.30'), '1.30.2')).toBe('sometimes');
});
