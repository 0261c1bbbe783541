import { expect, test } from 'vitest';
import { reported } from '../support/lint.js';

const cloudConfig = (managed) => `#cloud-config
manage_resolv_conf: ${managed}
resolv_conf:
  nameservers:
    - 10.0.0.1
    - 10.0.0.2
    - 10.0.0.3
    - 10.0.0.4
  searchdomains: [a.test]
`;

test("cloud-init's resolv_conf module writes the node's file, where it runs", () => {
  const found = (files) => reported('resolv/too-many-nameservers', files);
  expect(found({ 'user-data': cloudConfig(true) })).toEqual(['user-data:8:7 warning']);
  expect(found({ 'user-data': cloudConfig(false) })).toEqual([]);
  expect(found({ 'user-data': cloudConfig(true), 'image.txt': 'ubuntu-24.04' })).toEqual([]);
});

const custom = (key) => `apiVersion: v1
kind: ConfigMap
metadata: { name: coredns-custom, namespace: kube-system }
data:
  ${key}: |
    cache 60
`;

test('the manifests folder of k3s ties coredns-custom to k3s', () => {
  const path = 'var/lib/rancher/k3s/server/manifests/dns.yaml';
  expect(reported('coredns/k3s-custom-ignored', { [path]: custom('a.conf') })).toEqual([`${path}:5:3 warning`]);
  expect(reported('coredns/duplicate-plugin', { [path]: custom('a.override') })).toHaveLength(1);
  expect(reported('coredns/k3s-custom-ignored', { 'dns.yaml': custom('a.conf') })).toEqual([]);
});
