import { openInMemory, type Project } from './project.js';

const BASE_FOLDER = '.base/';

type Files<Content> = Readonly<Record<string, Content>>;

/** A rule's example keeps the repository as it was at an older git ref in the folder `.base`. */
export function splitExample<Content>(files: Files<Content>): { current: Files<Content>; base?: Files<Content> } {
  const entries = Object.entries(files);
  const current = Object.fromEntries(entries.filter(([path]) => !path.startsWith(BASE_FOLDER)));
  const older = entries.filter(([path]) => path.startsWith(BASE_FOLDER));
  if (older.length === 0) return { current };
  return {
    current,
    base: Object.fromEntries(older.map(([path, content]) => [path.slice(BASE_FOLDER.length), content])),
  };
}

export function openExample(files: Files<Uint8Array>, folder: string): Project {
  const { current, base } = splitExample(files);
  const older = base && { ref: 'HEAD', storage: openInMemory(base, {}, folder).storage };
  return { ...openInMemory(current, {}, folder), base: older };
}
