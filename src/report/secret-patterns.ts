const NAME =
  '(?:toke?n|secret|passw(?:or)?d|passphrase|(?<![a-z])(?:pass|pwd|pw(?![a-z])|psk|auth)|credentials?|key-data|' +
  '(?:api|access|secret|private|certificate|cert|auth|join|encryption|encrypt|license)[-_]?key(?:[-_]?id)?)' +
  '(?:[-_]?(?:value|id|hash|b64|base64|\\d+))?';
const VALUE = String.raw`(?:\\?"([^"\n]{1,4096})|'([^'\n]{1,4096})|\u201c([^\u201d\n]{1,200})|((?:\$?\{\{[^\n}]{0,200}\}\}|[^\s"'\x60]|(?<=\w)["'](?=\w))+))`;
const LINE_BREAK = String.raw`[ \t]{0,80}\n[ \t]{0,80}`;
const SECRET_FILE = String.raw`["']?[^\s"'|;&<>]{0,200}${NAME}(?:[-_.](?:file|txt|key))?["']?(?![\w./-])`;
const TEE = String.raw`(?:sudo {1,8})?tee {1,8}(?:-[-\w]{1,20} {1,8}){0,2}`;
const PRINTED = String.raw`(?:\\?"([^"\n]{1,4096})"|'([^'\n]{1,4096})'|([^\s"'|<>]{1,4096}))`;

/** In each pattern, whichever group matches is the secret. These are safe to use on a sentence. */
const ANYWHERE: readonly RegExp[] = [
  new RegExp(`${NAME}=${VALUE}`, 'dgi'),
  /:\/\/[^\s/:"']{0,200}:([^\s"']{1,200})@/dg, // scheme://user:password@host
  /:\/\/([\w-]{20,200})@/dg, // scheme://token@host
  /(?<=\w):([^\s:/"']{1,200})@(?!sha\d+:)(?:(?:tcp|unix)\(|[\w.-]{1,200}:\d)/dg, // a MySQL data source, or user:password@host:port
  /\b(?:Bearer|Basic) +([\w.~+/=-]{12,})/dg,
  /\b(K10[0-9a-f]{8,}::[^\s"'`]+)/dg, // k3s
  /(?<![\w.-])([a-z0-9]{6}\.[a-z0-9]{16})(?![\w.-])/dg, // a bootstrap token
  /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/dg, // a JSON web token
  /\b((?:gh[pousr]_|github_pat_|glpat-|tskey-|xox[abp]-|hvs\.|AGE-SECRET-KEY-)[\w-]{10,}|AKIA[A-Z0-9]{16})/dg,
];

/** In a sentence, these would take the word after "token" for a secret. */
const IN_CODE: readonly RegExp[] = [
  new RegExp(
    String.raw`${NAME}\\?["']?(?::[ \t]{1,80}|:(?=["'])|[ \t]{1,80}[:?]?=>?[ \t]{0,80})(?![|>][-+]?\s)${VALUE}`,
    'dgi',
  ),
  new RegExp(String.raw`${NAME}: {1,80}[^\s"'$\{|>#]\S{0,200} ([^\s#][^#\n]{0,200})$`, 'dgim'), // the rest of a plain YAML value
  new RegExp(String.raw`${NAME}:(?: {1,80}[|>][-+]?)?${LINE_BREAK}([^\s:#-][^\s:]{0,4096})$`, 'dgim'),
  new RegExp(String.raw`${NAME}["']?${LINE_BREAK}value: +${VALUE}`, 'dgi'), // a container's variable
  new RegExp(String.raw`${NAME}:?[-=](?<=\$\{\w{1,80}:?[-=])([^\s}]+)`, 'dgi'), // a shell default
  new RegExp(
    String.raw`(?:--|[\u2010-\u2015])[\w-]{0,40}${NAME}(?:["']?, {0,8}|["']?${LINE_BREAK}- +|[ \t]{0,80}\\${LINE_BREAK}|[ \t]{1,80})(?!-)${VALUE}`,
    'dgi',
  ),
  new RegExp(String.raw`^[ \t]{0,80}[\w-]{0,40}${NAME}(?::| {1,80})([^\s:=]\S*)$`, 'dgim'), // its separator mistyped
  new RegExp(String.raw`\bansible_\w{0,20}${NAME}=[^\s"']{0,200}((?: [^\s=]{1,200}(?!\S)){1,8})`, 'dg'), // its quotes forgotten
  new RegExp(String.raw`\b(?:sshpass|(?:docker|podman|nerdctl|registry) login\b.{0,200}?) +-p *${VALUE}`, 'dg'),
  new RegExp(
    String.raw`\b(?:echo|printf) {1,8}(?:-[neE]{1,3} {1,8}|["']?%s(?:\\n)?["']? {1,8})?${PRINTED}[\s\\]{0,80}(?:>>? {0,8}|\|[\s\\]{0,80}${TEE})${SECRET_FILE}`,
    'dgi',
  ),
  new RegExp(
    String.raw`(?:> {0,8}|\b${TEE})${SECRET_FILE}(?: {0,8}> ?/dev/null)? {0,8}<<(?:< {0,8}|[-\w"' ]{1,40}${LINE_BREAK})${VALUE}`,
    'dgi',
  ),
  /(?<!\S)(?:-u|--user|--creds)[ =]["']?[^\s:"']{1,200}:(?!\d+\s)([^\s"']+)/dg,
  /[\w$}]:([^\s"':|]{1,200})["']? {0,8}\| {0,8}(?:sudo {1,8})?chpasswd\b/dg,
  /\bchpasswd {1,8}<<< {0,8}["']?[\w$.{}-]{1,80}:([^\s"']+)/dg,
  new RegExp(String.raw`\b(?:mysql|mariadb)[\w-]{0,10} (?:[^\n|;]{0,200} )?-p${VALUE}`, 'dg'),
  /PRIVATE KEY-----([^-]{1,20000})/dg,
];

// A reference, a path or a switch says where a secret is, and is worth showing.
const NO_SECRET =
  /^(\$\{?[A-Za-z_][\w.]*\}?[;)\\]*$|\$\{\w+:?[-=?]|\$\(|\$?\{\{|<[\w -]+>$|[\\|>[{]$|!vault|(true|false|null|yes|no|none)[,;.)]?$|\/(etc|var|run|root|home|tmp|opt|vagrant)\/)/i;

const ANY_NAME = new RegExp(NAME, 'i');

export type Range = readonly [start: number, end: number];

function rangesOf(text: string, patterns: readonly RegExp[]): Range[] {
  // A pasted non-breaking space gets a finding, which shows the line.
  const spaced = text.replace(/[\u00a0\u202f]/g, ' ');
  // Most patterns need a telling name, and compiling them takes longer than a search for one.
  const hasName = ANY_NAME.test(spaced);
  return patterns
    .filter(({ source }) => hasName || !source.includes(NAME))
    .flatMap((pattern) =>
      [...spaced.matchAll(pattern)].flatMap((match) => {
        const groups: (Range | undefined)[] = match.indices?.slice(1) ?? [];
        const range = groups.find((group) => group !== undefined);
        return range && !NO_SECRET.test(text.slice(...range)) ? [range] : [];
      }),
    );
}

export function secretsInCode(code: string): Range[] {
  return rangesOf(code, [...ANYWHERE, ...IN_CODE]);
}

/** Only what stands in backticks is taken for code. */
export function secretsInSentence(sentence: string): Range[] {
  const quoted = [...sentence.matchAll(/`([^`]*)`/g)].flatMap(({ index, 1: code = '' }) =>
    rangesOf(code, IN_CODE).map(([start, end]): Range => [index + 1 + start, index + 1 + end]),
  );
  return [...rangesOf(sentence, ANYWHERE), ...quoted];
}
