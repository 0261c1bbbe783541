// Regenerates src/data/terraform/resources.json: node scripts/terraform-resources.mjs FOLDER
// The folder holds what `tofu providers schema -json` prints for old and new releases, each as PROVIDER-VERSION.json.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeTable } from './tables/write.mjs';

const OF_AWS =
  'instance security_group security_group_rule vpc_security_group_ingress_rule vpc_security_group_egress_rule vpc subnet ' +
  'route route_table route_table_association internet_gateway nat_gateway eip eip_association key_pair launch_template ' +
  'autoscaling_group lb lb_listener lb_target_group lb_target_group_attachment route53_record ssm_parameter iam_role ' +
  'iam_policy iam_role_policy iam_role_policy_attachment iam_instance_profile';
const RESOURCES = [
  ...OF_AWS.split(' ').map((name) => `aws_${name}`),
  ...'null_resource local_file local_sensitive_file random_password random_string random_id tls_private_key'.split(' '),
];
/** Old releases of the small providers had these too. */
const RETIRED = { local_file: ['sensitive_content'], random_password: ['number'], random_id: ['b64'] };

const bodies = new Map();

/** An attribute that holds a list of objects may also be written as blocks. */
function asBlock([kind, item] = []) {
  if (!/^(list|set)$/.test(kind) || item[0] !== 'object') return undefined;
  return { attributes: Object.fromEntries(Object.keys(item[1]).map((name) => [name, { optional: true }])) };
}

function add(title, { attributes = {}, block_types: blocks = {} }, depth) {
  const forms = new Map();
  for (const [name, { required, optional, type }] of Object.entries(attributes)) {
    const inner = Array.isArray(type) && (required || optional) ? asBlock(type) : undefined;
    forms.set(name, required ? 'required' : !optional ? 'computed' : type?.[0] === 'map' ? 'maps' : 'optional');
    if (inner && depth === 0) add(`${title} ${name}`, inner, 1);
  }
  for (const [name, { block }] of Object.entries(blocks)) {
    forms.set(name, 'blocks');
    if (depth === 0 && name !== 'timeouts') add(`${title} ${name}`, block, 1);
  }
  bodies.set(title, [...(bodies.get(title) ?? []), forms]);
}

const files = readdirSync(process.argv[2]).filter((name) => name.endsWith('.json'));
for (const name of files)
  for (const { resource_schemas: schemas } of Object.values(
    JSON.parse(readFileSync(join(process.argv[2], name), 'utf8')).provider_schemas,
  ))
    for (const type of RESOURCES) if (schemas[type]) add(type, schemas[type].block, 0);

/** A name is of a strict kind only if every release agrees. */
function rowOf(title, releases) {
  const row = { optional: [...(RETIRED[title] ?? [])] };
  for (const name of new Set(releases.flatMap((forms) => [...forms.keys()]))) {
    const kinds = new Set(releases.map((forms) => forms.get(name)));
    if (!kinds.has('required')) kinds.delete(undefined);
    (row[kinds.size === 1 ? [...kinds][0] : 'optional'] ??= []).push(name);
  }
  const filled = Object.entries(row).filter(([, names]) => names.length > 0);
  return Object.fromEntries(filled.sort().map(([kind, names]) => [kind, [...new Set(names)].sort().join(' ')]));
}

const versions = files.flatMap((name) => /^aws-(\d+\.\d+)/.exec(name)?.[1] ?? []);
writeTable('terraform/resources.json', {
  lastRelease: versions.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1),
  generator: 'scripts/terraform-resources.mjs',
  bodies: Object.fromEntries([...bodies].sort().map(([title, releases]) => [title, rowOf(title, releases)])),
});
