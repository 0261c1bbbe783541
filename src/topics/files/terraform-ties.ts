import { NODE_WORK } from '../../artifacts/names.js';
import { codeOf } from '../../artifacts/references.js';
import type { Model } from '../../link/model.js';
import { baseName, folderOf, isInside, isTerraformFile } from '../../text/paths.js';
import { escapeRegExp } from '../../text/text.js';
import { getOrCreate } from '../../values/collections.js';
import type { CallGraph } from './call-graph.js';

/** A database has a `master_password` too. */
const SHOWS_NODES =
  /kubespray|ansible|control.?plane|\b6443\b|(k8s|kube)[-_]?(master|worker|node)|(?<![a-z])(masters?(?![-_]?(user|pass|key))|workers?)(?![a-z])/i;

/** Which folders of Terraform files have to do with the install. It goes by their text, which may not parse. */
export class TerraformTies {
  readonly #model: Model;
  readonly #graph: CallGraph;
  readonly #makers: readonly string[];
  readonly #tied = new Map<string, boolean>();

  /** `tops` are the files that a person would start to set nodes up. */
  constructor(model: Model, graph: CallGraph, tops: readonly string[]) {
    this.#model = model;
    this.#graph = graph;
    this.#makers = tops.filter((top) => graph.is(top, 'machines'));
  }

  /** An install that makes no machines of its own may take them from any root. */
  has(folder: string): boolean {
    return (
      this.#makers.length === 0 ||
      getOrCreate(this.#tied, folder, () => this.#isStage(folder) || this.#showsNodes(folder) || this.#isNamed(folder))
    );
  }

  /** It lies with what makes the nodes, as their network or their add-ons do. */
  #isStage(folder: string): boolean {
    return this.#makers.some((maker) => {
      const own = folderOf(maker);
      if (own === folder) return true;
      if (!isTerraformFile(maker)) return false;
      return folderOf(own) === '' ? folderOf(folder) === '' || isInside(folder, own) : isInside(folder, folderOf(own));
    });
  }

  #showsNodes(folder: string): boolean {
    const code = this.#model.repository
      .children(folder)
      .filter(isTerraformFile)
      .map((path) => codeOf(this.#model.repository.read(path)?.content ?? ''))
      .join('\n');
    return NODE_WORK.test(code) || SHOWS_NODES.test(code);
  }

  /** By a guide or a menu of the install, or by a root that reads its state. A course has guides of its own. */
  #isNamed(folder: string): boolean {
    const name = new RegExp(String.raw`(?<![\w-])${escapeRegExp(baseName(folder))}(?![\w-])`);
    const isOfInstall = (path: string): boolean =>
      /^(\.github|docs?)\//.test(path) || this.#makers.some((maker) => isInside(maker, folderOf(path)));
    return this.#model.artifacts.entries.some(
      ({ path = '', text }) =>
        isOfInstall(path) &&
        (isTerraformFile(path) ? text.value.includes('terraform_remote_state') : !this.#graph.is(path, 'data')) &&
        name.test(text.value),
    );
  }
}
