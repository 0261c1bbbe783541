import type { Mistake } from '../../artifacts/slip.js';
import type { Text } from '../../text/text.js';
import { calledFolder, declaredIn, type TerraformModule } from './modules.js';
import { wordOf } from './shapes.js';

const SECRET_ATTRIBUTE = /^(tls_private_key\.[\w-]+\.private_key_\w+|random_password\.[\w-]+\.result)$/;

/** The `source` of each provider that a module requires, where it gives one. */
function requiredBy({ blocks }: TerraformModule): Map<string, Text | undefined> {
  const lists = blocks
    .flatMap((block) => (block.type === 'terraform' ? block.blocks : []))
    .filter(({ type }) => type === 'required_providers');
  return new Map(
    lists
      .flatMap(({ attributes }) => [...attributes])
      .map(([name, { value }]) => [
        name,
        value.kind === 'object' ? value.items.find(({ key }) => wordOf(key) === 'source')?.value.source : undefined,
      ]),
  );
}

/** It is written for Terraform 0.13 or later, which brought in the sources of providers. */
export function namesSources(module: TerraformModule): boolean {
  return [...requiredBy(module).values()].some((source) => source !== undefined);
}

/** A module inherits a provider's settings and not its source, so without one it asks for HashiCorp's of that name. */
export function unsourcedProviders(caller: TerraformModule, modules: ReadonlyMap<string, TerraformModule>): Mistake[] {
  const children = new Set(
    caller.blocks.flatMap((block) => modules.get(calledFolder(caller.folder, block) ?? '\0') ?? []),
  );
  return [...requiredBy(caller)].flatMap(([name, source]) =>
    [...children].flatMap((child) => {
      const isForeign =
        source !== undefined &&
        /^"(registry\.\w+\.\w+\/)?(?!hashicorp\/)(hetznercloud|telmate|bpg|dmacvicar|digitalocean|terraform-provider-openstack|linode|scaleway|gavinbunney|loafoe)\//i.test(
          source.value,
        );
      const use = child.blocks.find(
        ({ type, labels, attributes }) =>
          /^(resource|data)$/.test(type) && labels[0]?.startsWith(`${name}_`) && !attributes.has('provider'),
      );
      return isForeign && use && child.isWhole && !child.isPartial && !requiredBy(child).has(name)
        ? {
            at: use.header.at,
            message: `this module does not list \`${name}\` in \`required_providers\`, so Terraform looks for \`hashicorp/${name}\``,
            related: { at: source.at, message: 'its caller names the source' },
          }
        : [];
    }),
  );
}

/** The outputs of a root module that show a secret without saying so. */
export function exposedSecrets(module: TerraformModule, modules: ReadonlyMap<string, TerraformModule>): Mistake[] {
  const isCalled = [...modules.values()].some(({ folder, blocks }) =>
    blocks.some((block) => calledFolder(folder, block) === module.folder),
  );
  if (isCalled || !namesSources(module) || !module.blocks.some(({ type }) => type === 'provider')) return [];
  const declared = declaredIn(module);
  return module.uses.flatMap(({ expression: { kind, source }, parents, owner, attribute }) => {
    if (owner.type !== 'output' || attribute !== 'value' || owner.attributes.has('sensitive') || kind !== 'index')
      return [];
    const isSecret =
      SECRET_ATTRIBUTE.test(source.value) ||
      (source.value.startsWith('var.') &&
        declared.get(source.value)?.attributes.get('sensitive')?.value.source.value === 'true');
    return isSecret && parents.every((outer) => outer.kind === 'template')
      ? {
          at: source.at,
          message: `\`${source.value}\` is sensitive, so the output needs \`sensitive = true\``,
          guess: 'older releases of Terraform show it',
        }
      : [];
  });
}
