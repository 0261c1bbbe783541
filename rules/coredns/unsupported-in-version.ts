import { defineRule, type Report } from '../../src/engine/rule.js';
import {
  PLUGINS,
  pluginsNamed,
  pluginUses,
  quote,
  readUpstream,
  rewriting,
  type PluginUse,
} from '../../src/subjects.js';
import { isLoopback } from '../../src/values/ip.js';
import { isKnown } from '../../src/values/value.js';
import { describeVersion, rangeOf, since } from '../../src/values/version.js';

const TESTS_RELEASE = /semver|version|tag\b/i;

/** Only where the arguments mean the same to `forward`, and the block gets no second one. */
function proxyToForward({ block, plugin }: PluginUse): Report['fix'] {
  const upstreams = plugin.args.slice(1).map(readUpstream);
  const carriesOver = upstreams.every((to) => to.kind === 'file' || (to.kind === 'address' && !isLoopback(to.ip)));
  const isAlone = block.isComplete && pluginsNamed(block, 'proxy').length + pluginsNamed(block, 'forward').length === 1;
  const isPlain = plugin.name.value === 'proxy' && !plugin.body && upstreams.length > 0;
  return isPlain && carriesOver && isAlone ? rewriting(plugin.name, 'forward') : undefined;
}

export default defineRule({
  id: 'coredns/unsupported-in-version',
  level: 'error',
  summary: 'a plugin or option does not exist in the CoreDNS release in use',
  details:
    "The version comes from the image, the chart, the installer's settings or what the installer ships, and the finding must hold for every release that this may be. With no version, what has been removed is a warning and what is new is left alone. Custom images are left alone, and so is what a template writes under a test of a version that the files do not decide.",
  symptom: 'CoreDNS exits at start-up with "Unknown directive" or "unknown property".',
  remedy: 'Remove what is gone (`forward` replaces `proxy`), or move to a release that has what is new.',
  errors: [
    /Unknown directive '(proxy|federation|ready)'/,
    /unknown property '(upstream|resyncperiod|transfer|max_concurrent)'/,
  ],
  evidence: [
    'coredns/coredns plugin.cfg@v1.14.7',
    'https://github.com/coredns/coredns/issues/3368',
    'https://github.com/coredns/coredns/issues/4362',
  ],
  fixable: true,
  on: pluginUses,
  check(use, { report, restsOn }) {
    const { name, needs } = use.plugin;
    const { build, version } = use.corefile.runtime;
    const isChosenByRelease = use.corefile.placement.guards.some(({ condition }) => TESTS_RELEASE.test(condition));
    if (build === 'custom' || isChosenByRelease) return;
    restsOn(isKnown(version) ? version.guess : 'the version of CoreDNS is not known');
    const used = isKnown(version) ? `, and this is ${describeVersion('CoreDNS', version)}` : '';
    const related = [{ at: version, message: 'the version comes from here' }];
    const itself =
      build === 'node-cache' ? [] : [{ at: name, what: `the plugin ${quote(name)}`, ...PLUGINS.get(name.value) }];
    for (const { at, what, since: added, removed } of [...itself, ...needs]) {
      if (removed && (!isKnown(version) || since(version.value, removed) === 'always')) {
        report({ at, related, message: `${what} was removed in CoreDNS ${removed}${used}`, fix: proxyToForward(use) });
      } else if (added && since(rangeOf(version), added) === 'never') {
        report({ at, related, message: `${what} needs CoreDNS ${added}${used}` });
      }
    }
  },
});
