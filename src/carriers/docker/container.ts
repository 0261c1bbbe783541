import {
  EMPTY_ENVIRONMENT,
  UNSEEN_ENVIRONMENT,
  withVariables,
  type Environment,
  type Mount,
  type Variable,
} from '../../artifacts/command.js';
import type { Placement } from '../../artifacts/placement.js';
import { findInRepository } from '../../artifacts/repository-path.js';
import { parseEnvFile } from '../../syntax/env-file.js';
import { spanKey, type Span } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { unknown, valueOf } from '../../values/value.js';
import { copyInto } from '../copy.js';
import { containerCommand, type ContainerSettings } from '../steps.js';
import type { Unwrapper } from '../unwrapper.js';

const WORKING_FOLDER = /^\$[{( ]*(pwd|curdir|github[._]workspace|ci_project_dir)[}) ]*$/i;

export interface Container extends Pick<ContainerSettings, 'image' | 'entrypoint' | 'args'> {
  readonly at: Span;
  readonly mounts: readonly Mount[];
  readonly envFiles: readonly Text[];
  readonly variables: readonly Variable[];
  readonly workingFolder: Text | undefined;
  readonly hostname: Text | undefined;
  /** The name under which its peers reach it. */
  readonly alias: Text | undefined;
  readonly fleet?: string;
  readonly repeated?: boolean;
}

/** `source:target:mode`. A source without a slash or a dot is a named volume. */
export function mountOf(written: Text): Mount {
  const [source = written, target] = written.split(':');
  return target ? { target, hostPath: /^[\w-]+$/.test(source.value) ? undefined : source } : { target: source };
}

/** Starts a container, as a machine of its own, from `host`. */
export function startContainer(container: Container, host: Placement, unwrapper: Unwrapper): void {
  const { at, alias, hostname, fleet, repeated } = container;
  const machine = {
    id: `container:${spanKey(at)}:${alias?.value ?? ''}`,
    name: hostname ? valueOf(hostname) : unknown('named by the container engine'),
    hostname,
    addresses: alias ? [{ address: valueOf(alias), kind: 'access' } as const] : [],
    groups: [],
    at,
    fleet,
    repeated,
  };
  unwrapper.found.machines.push(machine);
  const bare: Placement = {
    ...host,
    machine,
    inContainer: true,
    cwd: container.workingFolder?.value,
    shares: undefined,
  };
  const placement = container.mounts.reduce((inner, mount) => bind(mount, host, inner, unwrapper), bare);
  unwrapper.run(containerCommand({ ...container, env: environmentOf(container, host, unwrapper) }, at, placement));
}

function bind({ hostPath, target }: Mount, host: Placement, inner: Placement, unwrapper: Unwrapper): Placement {
  if (!hostPath) return inner;
  const file = unwrapper.open(hostPath.value, host);
  if (file) {
    unwrapper.discard(file);
    unwrapper.write({ ...file, placement: inner, destination: target.value });
    return inner;
  }
  const path = findInRepository(
    unwrapper.workspace.repository,
    WORKING_FOLDER.test(hostPath.display) ? '.' : hostPath.value,
    host,
  );
  return path === undefined ? inner : copyInto({ path, target: target.value }, inner, unwrapper);
}

function environmentOf({ envFiles, variables }: Container, host: Placement, unwrapper: Unwrapper): Environment {
  const files = envFiles
    .map((path) => unwrapper.open(path.value, host))
    .map((file) => file && parseEnvFile(file.text).tree);
  const base = files.every((file) => file && !file.open) ? EMPTY_ENVIRONMENT : UNSEEN_ENVIRONMENT;
  return withVariables(base, [...files.flatMap((file) => file?.variables ?? []), ...variables]);
}
