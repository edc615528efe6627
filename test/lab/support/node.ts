import type { Report } from '../../../src/core/engine/report.ts';
import { until, type Lab } from './lab.ts';

export const DEBUG = ['--node-access', 'debug', '--debug-image', 'lab.invalid/busybox:1'];

export const debugPods = async (lab: Lab) =>
  (await lab.get('pods', '-A', '-l', 'app.kubernetes.io/managed-by=podcause')).items;

export async function diagnosePaste(lab: Lab, input: string): Promise<Report> {
  return JSON.parse((await lab.podcause(['-', '-o', 'json'], { input })).stdout);
}

/** Runs a command line on the node, and returns what a terminal would show. */
export async function typed(lab: Lab, command: string) {
  return `$ ${command}\n${(await lab.exec(['sh', '-c', `exec 2>&1; ${command}`])).stdout}`;
}

/** What a person pastes first. The kubelet drops a previous log as it restarts the container, so that is waited for. */
export async function describeAndLogs(lab: Lab, namespace: string, pod: string) {
  const logs = await until('the previous log', async () => {
    const text = await typed(lab, `kubectl logs ${pod} -n ${namespace} --previous`);
    return /unable to retrieve|Error from server/.test(text) ? undefined : text;
  });
  return `${await typed(lab, `kubectl describe pod ${pod} -n ${namespace}`)}${logs}`;
}

/** An sshd with keys of its own. The lab's /etc and /run are private to it. */
export function startSshd(lab: Lab) {
  return lab.sh(`mkdir -p /run/sshd /run/keys /etc/ssh/ssh_config.d; cd /run/keys
    for key in host user; do ssh-keygen -q -t ed25519 -N '' -f $key; done
    echo "$(hostname) $(cat host.pub)" >known
    printf '%s\\n' 'IdentityFile /run/keys/user' 'IdentitiesOnly yes' 'UserKnownHostsFile /run/keys/known' \\
      >/etc/ssh/ssh_config.d/lab.conf
    usermod -p '*' root
    "$(command -v sshd)" -f /dev/null -h /run/keys/host -E /var/log/sshd.log \\
      -o AuthorizedKeysFile=/run/keys/user.pub -o StrictModes=no -o PasswordAuthentication=no </dev/null &>/dev/null`);
}

export const SUDO_PASSWORD = "it's $made up";
const SUDO_RIGHTS = { trusted: 'NOPASSWD: ALL', careful: 'ALL', guest: '/bin/false' };

/** Makes a user of the node, as whom ssh logs in from now on. `careful` has to give sudo a password. */
export function logInAs(lab: Lab, user: keyof typeof SUDO_RIGHTS) {
  return lab.sh(
    `id ${user} || useradd -d / ${user}; chpasswd
    echo '${user} ALL=(ALL) ${SUDO_RIGHTS[user]}' >/etc/sudoers.d/${user}
    echo 'User ${user}' >/etc/ssh/ssh_config.d/user.conf`,
    { input: `${user}:${SUDO_PASSWORD}\n` },
  );
}
