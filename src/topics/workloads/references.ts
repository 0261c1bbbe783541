import type { Manifest } from '../../artifacts/manifest.js';
import type { Model } from '../../link/model.js';
import type { Text } from '../../text/text.js';
import { didYouMean, nearest } from '../../text/wording.js';
import { getEntries, getItems, getText, lookup, type Data } from '../../values/data.js';
import { ifKnown, isKnown, valueOf } from '../../values/value.js';
import { accountOf, ofKind, ownWorkloads, type OwnWorkload } from './objects.js';

/** A name in the manifests of one of the cluster's own parts that leads nowhere. */
export interface BrokenReference {
  readonly at: Text;
  readonly message: string;
  /** The API server refuses the object. */
  readonly isRefused?: boolean;
  readonly meant?: Text | undefined;
}

const ACCOUNT_ANNOTATION = 'kubernetes.io/service-account.name';

/** The object may come from anywhere, so only a near miss of one that lies beside it counts. */
function nearMiss(workload: OwnWorkload, kind: string, name: Text | undefined): BrokenReference[] {
  if (!name || name.hasHoles) return [];
  const names = workload.neighbours().flatMap((object) => (object.kind === kind ? (object.name ?? []) : []));
  if (names.some(({ value, hasHoles }) => hasHoles || value === name.value)) return [];
  const suggestion = nearest(
    name.value,
    names.map(({ value }) => value),
  );
  const meant = names.find(({ value }) => value === suggestion);
  return meant ? [{ at: name, meant, message: `there is no ${kind} \`${name.value}\`${didYouMean(suggestion)}` }] : [];
}

function mountsWithoutVolume({ pod, manifest }: OwnWorkload): BrokenReference[] {
  const volumes = lookup(pod, 'volumes');
  const listed = ifKnown(volumes);
  const names = getItems(listed).map((volume) => getText(volume, 'name'));
  const isWhole =
    volumes.state === 'absent' ||
    (listed?.type === 'list' && !listed.open && names.every((name) => name && !name.hasHoles));
  if (!isWhole || manifest.kind === 'StatefulSet') return [];
  const defined = names.flatMap((name) => name?.value ?? []);
  return [...getItems(pod, 'initContainers'), ...getItems(pod, 'containers')]
    .flatMap((container) => getItems(container, 'volumeMounts'))
    .flatMap((mount) => getText(mount, 'name') ?? [])
    .filter((name) => !name.hasHoles && !defined.includes(name.value))
    .map((name) => ({
      at: name,
      isRefused: true,
      message: `the pod has no volume \`${name.value}\`${didYouMean(nearest(name.value, defined))}`,
    }));
}

function inBindings(workload: OwnWorkload): BrokenReference[] {
  const { namespace } = workload.manifest;
  const account = accountOf(workload);
  const subjectsOf = ({ data }: Manifest): Data[] =>
    getItems(data, 'subjects').filter((subject) => getText(subject, 'kind')?.value === 'ServiceAccount');
  const isOwn = (subject: Data): boolean => account !== undefined && getText(subject, 'name')?.value === account.value;
  const bindings = ofKind(workload, /RoleBinding$/);
  const spaces = bindings
    .flatMap(subjectsOf)
    .filter(isOwn)
    .map((subject) => getText(subject, 'namespace'));
  const isElsewhere =
    namespace &&
    !namespace.hasHoles &&
    !workload.isCustomised &&
    spaces.every((space) => space && isKnown(valueOf(space)) && space.value !== namespace.value);
  return [
    ...(isElsewhere ? spaces : []).flatMap((space) =>
      space
        ? {
            at: space,
            meant: namespace,
            message: `this binds the account in \`${space.value}\`, but the pods run in \`${namespace?.value ?? ''}\``,
          }
        : [],
    ),
    ...bindings.flatMap((binding) => [
      ...(subjectsOf(binding).some(isOwn)
        ? nearMiss(
            workload,
            getText(binding.data, 'roleRef', 'kind')?.value ?? '',
            getText(binding.data, 'roleRef', 'name'),
          )
        : []),
      ...subjectsOf(binding)
        .flatMap((subject) => nearMiss(workload, 'ServiceAccount', getText(subject, 'name')))
        .filter(({ meant }) => meant?.value === account?.value),
    ]),
  ];
}

function tokensWithoutAccount(objects: readonly Manifest[]): BrokenReference[] {
  return objects
    .filter(({ kind }) => kind === 'Secret')
    .flatMap(({ data }) => {
      const type = getText(data, 'type');
      if (
        type?.value !== 'kubernetes.io/service-account-token' ||
        lookup(data, 'metadata', 'annotations', ACCOUNT_ANNOTATION).state !== 'absent'
      )
        return [];
      const slip = getEntries(data, 'metadata', 'annotations').find(({ key }) =>
        nearest(key.value, [ACCOUNT_ANNOTATION]),
      );
      return {
        at: slip?.key ?? type,
        isRefused: true,
        message: `a token Secret needs the annotation \`${ACCOUNT_ANNOTATION}\``,
      };
    });
}

export function brokenReferences(model: Model): BrokenReference[] {
  const ofSystem = model.artifacts.manifests.filter(
    ({ namespace, placement }) => namespace?.value === 'kube-system' && !placement.flow.isolated,
  );
  const ofWorkloads = model
    .of(ownWorkloads)
    .flatMap((workload) => [
      ...mountsWithoutVolume(workload),
      ...nearMiss(workload, 'ServiceAccount', accountOf(workload)),
      ...getItems(workload.pod, 'volumes').flatMap((volume) =>
        getText(volume, 'configMap', 'optional')?.value === 'true'
          ? []
          : nearMiss(workload, 'ConfigMap', getText(volume, 'configMap', 'name')),
      ),
      ...inBindings(workload),
      ...tokensWithoutAccount(workload.neighbours()),
    ]);
  return [...ofWorkloads, ...tokensWithoutAccount(ofSystem)];
}
