import { posix } from 'node:path';
import type { FileArtifact } from '../../artifacts/file.js';
import type { Placement } from '../../artifacts/placement.js';
import { joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import type { Unwrapper } from '../unwrapper.js';

/** Steps of evaluation for one root module. A hundred characters of text count as a step. */
const MAX_STEPS = 300_000;

/** One run of Terraform in a root module. */
export class Project {
  #steps = 0;
  #renderings = 0;

  constructor(
    readonly unwrapper: Unwrapper,
    readonly placement: Placement,
    readonly folder: string,
    /** The file that stands for its machines as a whole. */
    readonly fleet: string,
    /** The value of `terraform.workspace`, where the files say which there are. */
    readonly workspaceName?: Text,
  ) {}

  spend(cost: number): boolean {
    this.#steps += cost;
    if (this.#steps <= MAX_STEPS) return true;
    this.unwrapper.journal.notice(
      this.fleet,
      `Terraform takes more than ${MAX_STEPS} steps to evaluate; the rest is unknown`,
    );
    return false;
  }

  countRendering(): number {
    return ++this.#renderings;
  }

  filesOf(folder: string): Text[] {
    const paths = this.unwrapper.workspace.repository.children(folder).filter((path) => path.endsWith('.tf'));
    return paths.flatMap((path) => this.unwrapper.include(path, this.placement)?.text ?? []);
  }

  relativePath(folder: string): string {
    return posix.relative(`/${this.folder}`, `/${folder}`) || '.';
  }

  /** A module that is read alone may be written for a root that is not here, so its own folder is tried too. */
  find(path: string | undefined, moduleFolder: string): string | undefined {
    if (path === undefined || path.startsWith('/')) return undefined;
    const { repository } = this.unwrapper.workspace;
    return [this.folder, moduleFolder]
      .map((folder) => joinPath(folder, path))
      .find((candidate) => repository.exists(candidate));
  }

  read(written: string | undefined, moduleFolder: string): FileArtifact | undefined {
    const path = this.find(written, moduleFolder);
    return path === undefined ? undefined : this.unwrapper.include(path, this.placement);
  }
}
