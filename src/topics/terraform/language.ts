import { wordList } from '../../values/collections.js';

/** The arguments and inner blocks that a block may have, and those of which it needs one. */
export interface Grammar {
  readonly takes: readonly string[];
  readonly needs?: readonly (readonly string[])[];
}

export const TOP_BLOCKS = wordList(
  'resource data variable locals output module provider terraform moved removed import check ephemeral action list language',
);

const OF_ANY_PROVISIONER = 'when on_failure connection';

/** The blocks that Terraform and OpenTofu define themselves. Those of resources are their providers'. */
export const GRAMMARS: Readonly<Record<string, Grammar>> = {
  variable: { takes: wordList('default type description validation sensitive nullable ephemeral deprecated const') },
  output: {
    takes: wordList('value description sensitive depends_on precondition ephemeral deprecated type'),
    needs: [['value']],
  },
  lifecycle: {
    takes: wordList(
      'create_before_destroy prevent_destroy ignore_changes replace_triggered_by precondition postcondition enabled destroy action_trigger',
    ),
  },
  connection: {
    takes: wordList(
      'type user password host port timeout script_path private_key certificate agent agent_identity host_key target_platform ' +
        'https insecure use_ntlm cacert bastion_host bastion_host_key bastion_port bastion_user bastion_password ' +
        'bastion_private_key bastion_certificate proxy_scheme proxy_host proxy_port proxy_user_name proxy_user_password',
    ),
    needs: [['host']],
  },
  'provisioner file': {
    takes: wordList(`source content destination ${OF_ANY_PROVISIONER}`),
    needs: [['destination'], ['source', 'content']],
  },
  'provisioner local-exec': {
    takes: wordList(`command interpreter working_dir environment quiet ${OF_ANY_PROVISIONER}`),
    needs: [['command']],
  },
  'provisioner remote-exec': {
    takes: wordList(`inline script scripts ${OF_ANY_PROVISIONER}`),
    needs: [['inline', 'script', 'scripts']],
  },
};

const taking = (least: number, most: number, names: string): [string, readonly [number, number]][] =>
  wordList(names).map((name) => [name, [least, most]]);

/** The built-in functions, with the least and the most arguments that each takes. */
export const ARITIES: ReadonlyMap<string, readonly [least: number, most: number]> = new Map([
  ...taking(0, 0, 'plantimestamp timestamp uuid'),
  ...taking(0, Infinity, 'coalesce coalescelist concat max merge min range setproduct try list map'),
  ...taking(
    1,
    1,
    'abs abspath alltrue anytrue base64decode base64encode base64gunzip base64gzip base64sha256 base64sha512 basename can ceil ' +
      'chomp cidrnetmask compact csvdecode dirname distinct ephemeralasnull file filebase64 filebase64sha256 filebase64sha512 ' +
      'fileexists filemd5 filesha1 filesha256 filesha512 flatten floor issensitive jsondecode jsonencode keys length lower md5 ' +
      'nonsensitive one pathexpand reverse sensitive sha1 sha256 sha512 signum sort strrev sum title tobool tolist tomap tonumber ' +
      'toset tostring transpose trimspace upper urldecode urlencode values yamldecode yamlencode',
  ),
  ...taking(1, Infinity, 'bcrypt cidrsubnets format formatlist join setintersection setunion'),
  ...taking(
    2,
    2,
    'chunklist cidrcontains cidrhost contains element endswith fileset formatdate indent index log parseint pow regex regexall ' +
      'rsadecrypt setsubtract split startswith strcontains templatefile templatestring textdecodebase64 textencodebase64 timeadd ' +
      'timecmp trim trimprefix trimsuffix uuidv5 zipmap',
  ),
  ...taking(2, 3, 'lookup'),
  ...taking(3, 3, 'cidrsubnet matchkeys replace slice substr'),
]);
