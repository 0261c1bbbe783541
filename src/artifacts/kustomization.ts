import type { Repository } from '../source/repository.js';
import { baseName } from '../text/paths.js';

/** The file names that kustomize looks for. */
export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export function isKustomization(path: string): boolean {
  return KUSTOMIZATION_NAMES.includes(baseName(path));
}

export function kustomizationsIn(repository: Repository): string[] {
  return KUSTOMIZATION_NAMES.flatMap((name) => repository.named(name));
}
