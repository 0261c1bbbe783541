export const MAX_FILE_BYTES = 4 * 1024 * 1024;
export const MAX_FILES = 200_000;
export const MAX_OPENED_FILES = 50_000;
export const MAX_LINK_HOPS = 16;

export const TOO_LARGE = `it is larger than ${MAX_FILE_BYTES / 1024 / 1024} MiB`;
export const TOO_MANY_FILES = `there are more than ${MAX_FILES} files; the rest were not read`;
