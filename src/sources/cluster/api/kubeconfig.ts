import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { UserError } from '../../../core/errors.ts';
import type { ClusterOptions } from '../../options.ts';
import { conflictIn } from './conflicts.ts';
import { clusterWith, readKubeconfig, userWith, type Cluster, type Kubeconfig, type User } from './kubeconfig-file.ts';

/** One context of a kubeconfig, with absolute paths. */
export interface Target {
  /** Empty if --cluster stands in for one. */
  context: string;
  namespace: string;
  /** With a scheme, and with no login, query or last slash. */
  server: string;
  cluster: Cluster;
  user: User;
  userName: string;
  /** The kubeconfig that defines the user. */
  userFile?: string;
}

/** The context's name when the credentials are a pod's own. */
export const IN_CLUSTER = 'in-cluster';
const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

/** A kubeconfig whose paths no longer depend on where it lies. */
function readResolved(file: string): Kubeconfig & { file: string } {
  const config = readKubeconfig(file);
  const absolute = (path: string): string => path && resolve(dirname(file), path);
  for (const { cluster } of config.clusters)
    cluster['certificate-authority'] = absolute(cluster['certificate-authority']);
  for (const { user } of config.users) {
    for (const field of ['client-certificate', 'client-key', 'tokenFile'] as const) user[field] = absolute(user[field]);
    if (user.exec && /[/\\]/.test(user.exec.command)) user.exec.command = absolute(user.exec.command);
  }
  return { ...config, file: resolve(file) };
}

/** The flags replace a user's own fields one by one. */
function impersonation({ as, asGroup = [] }: ClusterOptions): Partial<User> {
  return { ...(as && { as }), ...(asGroup.length > 0 && { 'as-groups': asGroup }) };
}

function inClusterTarget(options: ClusterOptions): Target | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443', POD_NAMESPACE } = process.env;
  const tokenFile = join(SERVICE_ACCOUNT, 'token');
  if (!host || !existsSync(tokenFile)) return undefined;
  const server = `https://${host.includes(':') ? `[${host}]` : host}:${port}`;
  const namespaceFile = join(SERVICE_ACCOUNT, 'namespace');
  return {
    context: IN_CLUSTER,
    namespace: POD_NAMESPACE || (existsSync(namespaceFile) && readFileSync(namespaceFile, 'utf8').trim()) || 'default',
    server,
    cluster: clusterWith({ server, 'certificate-authority': join(SERVICE_ACCOUNT, 'ca.crt') }),
    user: userWith({ tokenFile, ...impersonation(options) }),
    userName: 'service account',
  };
}

function noCluster(searched: string[]): UserError {
  const kubeadm = existsSync('/etc/kubernetes/admin.conf')
    ? '\nOn this node, try: sudo podcause --kubeconfig /etc/kubernetes/admin.conf -A'
    : '';
  return new UserError(
    `No cluster is configured: ${searched.join(', ')} holds no context. Name a kubeconfig with --kubeconfig, ` +
      `or give podcause something to read, as in: kubectl describe pod NAME | podcause${kubeadm}`,
  );
}

/** kubectl takes a server with no scheme for plain HTTP, whatever certificates stand beside it. */
function serverOf({ server }: Cluster, context: string): string {
  if (!server) throw new UserError(`The kubeconfig gives no server for the context ${context}.`);
  const url = server.includes('://') ? server : `http://${server}`;
  const bare = url.replace(/\/\/[^/]*@/, '//').replace(/\/*(?:[?#].*)?$/, '');
  if (!/^https?:\/\/\S+$/i.test(url) || !URL.canParse(url)) {
    throw new UserError(`The server of the context ${context} is no URL: ${bare.replace(/\/\/.*@/, '//')}`);
  }
  return bare.replace(/^\w+/, (scheme) => scheme.toLowerCase());
}

/** The first entry of this name. Only a flag's name must exist. */
function entryNamed<T extends { name: string }>(
  entries: T[],
  what: 'cluster' | 'user',
  flagged: string | undefined,
  own: string,
): T | undefined {
  const entry = entries.find(({ name }) => name === (flagged || own));
  if (entry || !flagged) return entry;
  const names = entries.map(({ name }) => name).join(', ');
  throw new UserError(`The kubeconfig has no ${what} named ${flagged}. Choose one with --${what}: ${names}`);
}

function chooseTarget(options: ClusterOptions): Target {
  const { kubeconfig } = options;
  const listed = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  const searched = kubeconfig ? [kubeconfig] : listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')];
  const files = searched.filter((file) => kubeconfig || existsSync(file)).map(readResolved);
  const contexts = files.flatMap((file) => file.contexts);
  const name = options.context || files.find((file) => file['current-context'])?.['current-context'] || '';
  const pod = inClusterTarget(options);
  if (pod && !name && !options.cluster && !options.user) return pod;
  // --cluster and --user can do without a context.
  const context =
    !name && options.cluster
      ? { cluster: '', user: '', namespace: '' }
      : contexts.find((candidate) => name && candidate.name === name)?.context;
  if (!context) {
    if (contexts.length === 0) throw noCluster(searched);
    const problem = name ? `has no context named ${name}` : 'has no current context';
    const names = contexts.map((candidate) => candidate.name).join(', ');
    throw new UserError(`The kubeconfig ${problem}. Choose one with --context: ${names}`);
  }
  const clusters = files.flatMap((file) => file.clusters);
  const cluster = entryNamed(clusters, 'cluster', options.cluster, context.cluster)?.cluster ?? clusterWith({});
  const users = files.flatMap(({ users, file }) => users.map((entry) => ({ ...entry, file })));
  const login = entryNamed(users, 'user', options.user, context.user);
  return {
    context: name,
    namespace: context.namespace || (pod?.namespace ?? 'default'),
    server: serverOf(cluster, name),
    cluster,
    user: { ...(login?.user ?? userWith({})), ...impersonation(options) },
    userName: login?.name ?? 'anonymous',
    userFile: login?.file,
  };
}

/** Chooses as kubectl does: the flag, then KUBECONFIG (the first file to define a name wins), the home folder, the pod. */
export function loadTarget(options: ClusterOptions): Target {
  const target = chooseTarget(options);
  const conflict = conflictIn(target);
  if (conflict)
    throw new UserError(
      `The ${target.context ? `context ${target.context}` : 'kubeconfig'} cannot be used: ${conflict}.`,
    );
  return target;
}
