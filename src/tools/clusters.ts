import { Attacher, type Attachment } from '../cluster/attach.js';
import type { Cluster, Placed } from '../cluster/cluster.js';
import type { Component } from '../cluster/component.js';
import type { Model, Reader } from '../cluster/model.js';
import { k3s } from './k3s/view.js';

const INSTALLERS: readonly Reader<readonly Cluster[]>[] = [k3s];

export function clusters(model: Model): readonly Cluster[] {
  return INSTALLERS.flatMap((reader) => model.journal.spare('', reader.name, () => model.of(reader)) ?? []);
}

export function components(model: Model): readonly Component[] {
  return model.of(clusters).flatMap((cluster) => cluster.components);
}

function attacher(model: Model): Attacher<Cluster> {
  return new Attacher(model.of(clusters), model.hints);
}

/** The cluster that something which no installer reads belongs to. */
export function clusterOf(model: Model, part: Placed): Attachment<Cluster> | undefined {
  return model.of(attacher).clusterOf(part);
}
