import type { FileArtifact } from '../artifacts/file.js';
import type { Flow, Placement } from '../artifacts/placement.js';
import { folderOf } from '../text/paths.js';
import { getOrCreate } from '../values/collections.js';
import { areExclusive, isImplied } from '../values/guard.js';

/** The files that flows have written so far, by machine and destination. */
export class Disk {
  readonly #flows = new Map<Flow, Map<string, FileArtifact[]>>();
  readonly #replaced = new Set<FileArtifact>();
  readonly #origins = new Map<Flow, Placement>();

  /** A flow that branches off another finds what that one has downloaded. */
  branch(flow: Flow, from: Placement): void {
    this.#origins.set(flow, from);
  }

  write(file: FileArtifact, destination: string): void {
    const versions = this.#versions(destination, file.placement);
    // A write that only sometimes happens leaves the earlier content as an alternative.
    for (const earlier of versions) {
      if (isImplied(file.placement.guards, earlier.placement.guards)) this.#replaced.add(earlier);
    }
    // A log that is appended to thousands of times would otherwise make each write slower than the last.
    versions.splice(0, versions.length, ...versions.filter((earlier) => !this.isReplaced(earlier)), file);
  }

  read(destination: string, placement: Placement): FileArtifact | undefined {
    return this.readAll(destination, placement).at(-1);
  }

  /** More than one where conditions leave alternatives. */
  readAll(destination: string, placement: Placement): FileArtifact[] {
    const own = this.#versions(destination, placement).filter(
      (file) => !this.isReplaced(file) && !areExclusive(file.placement.guards, placement.guards),
    );
    const origin = own.length === 0 ? this.#origins.get(placement.flow) : undefined;
    return origin ? this.readAll(destination, origin).filter(({ url }) => url !== undefined) : own;
  }

  /** What any machine of the flow has last written there, as into a folder that they share. */
  readShared(destination: string, { flow }: Placement): FileArtifact | undefined {
    return [...(this.#flows.get(flow) ?? [])]
      .flatMap(([key, versions]) => (key.endsWith(`\0${destination}`) ? versions : []))
      .findLast((file) => !this.isReplaced(file));
  }

  list(folder: string, placement: Placement): FileArtifact[] {
    const destinations = [...(this.#flows.get(placement.flow)?.values() ?? [])].flatMap(
      ([file]) => file?.destination ?? [],
    );
    return [...new Set(destinations)]
      .filter((path) => folderOf(path) === folder)
      .flatMap((path) => this.read(path, placement) ?? []);
  }

  discard(file: FileArtifact): void {
    this.#replaced.add(file);
  }

  isReplaced(file: FileArtifact): boolean {
    return this.#replaced.has(file);
  }

  #versions(destination: string, { flow, machine }: Placement): FileArtifact[] {
    const files = getOrCreate(this.#flows, flow, () => new Map<string, FileArtifact[]>());
    return getOrCreate(files, `${machine?.id ?? ''}\0${destination}`, (): FileArtifact[] => []);
  }
}
