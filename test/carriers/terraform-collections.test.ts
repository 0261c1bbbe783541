import { expect, test } from 'vitest';
import { reported } from '../support/lint.js';

const module = (locals, flags) => ({
  'main.tf': `variable "nodes" {}
variable "big" {}
locals {
  ${locals}
}
resource "cloud_server" "node" {
  for_each  = var.nodes
  user_data = "#!/bin/sh\\ncurl -sfL https://get.k3s.io | sh -s - server \${${flags}}"
}
`,
});

test.each([
  ['a = var.big ? ["--tls-sans a"] : []', 'join(" ", local.a)', 1],
  ['a = concat(["--debug"], var.big ? [] : ["--tls-sans a"])', 'join(" ", compact(local.a))', 1],
  ['a = { for name, node in var.nodes : name => { flags = "--tls-sans ${node.ip}" } }', 'local.a[each.key].flags', 1],
  ['a = { for name, node in var.nodes : name => { flags = "--tls-sans ${node.ip}" } }', 'local.a["x"].flags', 0],
])('%s, used as %s, has %i unknown flags', (locals, flags, count) => {
  expect(reported('k3s/unknown-flag', module(locals, flags))).toHaveLength(count);
});

test('the arms of a conditional list are never added together', () => {
  const locals = 'a = var.big ? ["--disable-etcd", "--server https://a:6443"] : ["--datastore-endpoint postgres://b"]';
  expect(reported('k3s/conflicting-flags', module(locals, 'join(" ", local.a)'))).toEqual([]);
});

test('lists that each hold the one before twice do not hang the run', () => {
  const levels = Array.from(
    { length: 40 },
    (_, n) => `a${n + 1} = var.big ? [local.a${n}, local.a${n}] : [local.a${n}]`,
  );
  expect(
    reported('k3s/unknown-flag', module(['a0 = "--debug"', ...levels].join('\n'), 'join(" ", local.a40)')),
  ).toEqual([]);
});
