/** Text that installs or upgrades a cluster, so that failing to read it is worth a word. */
export const MENTIONS_INSTALLER =
  /^[^#\n]{0,400}(get\.k3s\.io|\bk3s\s+(server|agent)\b|\bk3sup\s+(install|join)|\bkubeadm\s+(init|join|upgrade)\b)/m;

/** Variables that an installer takes from its environment. */
export const INSTALLER_VARIABLE = /^(INSTALL_)?K3S_/;

/** The URL of an installer of which this script is a copy. A copy is run like the original, never read. */
export function originOfCopy(script: string): string | undefined {
  const isK3s = /^setup_env\(\)/m.test(script) && /^create_systemd_service_file\(\)/m.test(script);
  return isK3s && script.includes('INSTALL_K3S_EXEC') ? 'https://get.k3s.io' : undefined;
}
