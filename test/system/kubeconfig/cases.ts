import { dump } from 'js-yaml';
import { CLIENT, FRESH_TOKEN, INTERMEDIATE, jwt, LEAF, PORTS, REMOTE_NAME, ROOT, STRANGER } from './servers.ts';

export interface Case {
  cluster?: object;
  user?: object;
  context?: object;
  /** Rewrites the kubeconfig's text. */
  edit?: (text: string) => string | Buffer;
  /** Beside the kubeconfig, which is `home/config`. The programs run one folder above. */
  files?: Record<string, string>;
  env?: Record<string, string>;
  args?: string[];
  /** Runs with a service account mounted. */
  isInPod?: boolean;
  /** What must have arrived. */
  shows?: RegExp | string;
  /** Both refuse, and podcause says this. */
  refused?: RegExp;
}

const at = (port: number, host = '127.0.0.1') => `https://${host}:${port}`;
const SERVER = at(PORTS.api);
const REMOTE = at(PORTS.api, REMOTE_NAME);
const PLAIN = `127.0.0.1:${PORTS.plain}`;
const PROXY = `127.0.0.1:${PORTS.proxy}`;
const SOCKS = `127.0.0.1:${PORTS.socks}`;
const trusting = (pem: string) => ({ 'certificate-authority-data': btoa(pem) });
const NO_AUTHORITY = { 'certificate-authority-data': undefined };
const CERTIFICATE = { 'client-certificate-data': btoa(CLIENT.cert), 'client-key-data': btoa(CLIENT.key) };
const TOKEN = 'authorization=Bearer static';
const ANONYMOUS = /^api http host=\S+$/m;
const token = 'static';
const ELSEWHERE = { cluster: 'other', user: 'other' };

export function kubeconfigOf({ cluster, user = { token }, context }: Case) {
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'main',
    contexts: [{ name: 'main', context: { cluster: 'c', user: 'u', namespace: 'shop', ...context } }],
    clusters: [{ name: 'c', cluster: { server: SERVER, ...trusting(ROOT.cert), ...cluster } }],
    users: [{ name: 'u', user }],
  };
  return dump(JSON.parse(JSON.stringify(config)), { lineWidth: -1 });
}

const swap = (from: string | RegExp, to: string) => (text: string) => text.replace(from, to);
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');

const V1 = 'client.authentication.k8s.io/v1';
/** It notes how it was run, and prints `$OUTPUT`. */
export const PLUGIN =
  '#!/bin/sh\necho "$KUBERNETES_EXEC_INFO" >>"$CALLS"; echo "[\\"$1\\",\\"$2\\",$#]" >>"$CALLS"; printf %s "$OUTPUT"';
const printed = (status: object, apiVersion = V1) => JSON.stringify({ apiVersion, kind: 'ExecCredential', status });
const plugin = (more = {}, output = printed({ token: 'issued' })) => ({
  exec: {
    apiVersion: V1,
    command: './plugin',
    interactiveMode: 'Never',
    env: [{ name: 'OUTPUT', value: output }],
    ...more,
  },
});
const NO_PLUGIN = /^(?![^]*plugin)/;

const oidc = (more = {}) => ({
  'auth-provider': {
    name: 'oidc',
    config: {
      'idp-issuer-url': `${at(PORTS.issuer)}/realm/`,
      'idp-certificate-authority-data': btoa(ROOT.cert),
      'client-id': 'kube',
      'client-secret': 'a b+c/d',
      'id-token': jwt(1e9),
      'refresh-token': 'first',
      ...more,
    },
  },
});
const REFRESHED = new RegExp(`Bearer ${FRESH_TOKEN}[^]*saved .*"refresh-token","rotated"`);
const redirect = (status: number, to: string) => ({ server: `${SERVER}/to/${status}/${to.replace('://', '/')}` });

export const ALIKE: Record<string, Record<string, Case>> = {
  'the file': {
    'a plain one': { shows: /Bearer static[^]*list \/api\/v1\/namespaces\/shop\/pods/ },
    'no kind or apiVersion': { edit: swap(/^apiVersion.*\nkind.*\n/, ''), shows: TOKEN },
    'another kind': { edit: swap('kind: Config', 'kind: Secret'), refused: /kind is not that of a kubeconfig/ },
    'a duplicate key': { edit: swap(/( +)token: static/, '$1token: earlier\n$&'), shows: TOKEN },
    'a duplicate section': { edit: (text) => `users: []\n${text}`, shows: TOKEN },
    'a duplicate name': {
      edit: (text) => `${text}  - name: u\n    user: {token: x}\n`,
      refused: /two users are named u/,
    },
    'a second document': {
      edit: (text) => `# mine\n---\n${text}---\n${text.replace('static', 'second')}`,
      shows: TOKEN,
    },
    'a broken second document': { edit: (text) => `${text}---\na: [\n`, shows: TOKEN },
    'a directive and an end mark': { edit: (text) => `%YAML 1.1\n---\n${text}...\n`, shows: TOKEN },
    'yes as a boolean': {
      cluster: { ...NO_AUTHORITY, 'insecure-skip-tls-verify': true },
      edit: swap('true', 'yes'),
      shows: TOKEN,
    },
    'no as a boolean': {
      cluster: { ...NO_AUTHORITY, 'insecure-skip-tls-verify': true },
      edit: swap('true', 'no'),
      refused: /not trust/,
    },
    'a boolean in quotes': {
      cluster: { ...NO_AUTHORITY, 'insecure-skip-tls-verify': 'false' },
      refused: /verify is no boolean/,
    },
    'a number as a token': { user: { token: 123456 }, refused: /users.0.user.token is no string/ },
    'a date as a name': { edit: swap(/main/g, '2025-03-10'), shows: TOKEN },
    'anchors and a merge key': {
      edit: (text) => `x: &login {token: static}\n${text.replace('token: static', '<<: *login')}`,
      shows: TOKEN,
    },
    'nulls and unknown fields': {
      user: { token, exec: null, 'as-groups': null, as: null, Token: 'x' },
      cluster: { extensions: null },
      shows: TOKEN,
    },
    'CRLF and a byte order mark': { edit: (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`, shows: TOKEN },
    'UTF-16': { edit: utf16, shows: TOKEN },
    'UTF-16, big-endian': { edit: (text) => utf16(text).swap16(), shows: TOKEN },
    'an empty namespace': { context: { namespace: '' }, shows: 'namespaces/default/pods' },
    'a broken entry that is not in use': {
      edit: (text) => `${text}  - name: other\n  - user: {exec: {}}\n`,
      shows: TOKEN,
    },
    'an unknown --context': { args: ['--context', 'gone'], refused: /no context named gone/ },
  },
  'several files': {
    'one of comments only, an empty one and a missing one': {
      files: { comments: '# nothing yet\n', empty: '' },
      env: { KUBECONFIG: 'home/comments:home/empty::home/missing:home/config' },
      shows: TOKEN,
    },
    'the first user of a name wins whole': {
      user: { token, as: 'bob' },
      files: { 'sub/first': 'users: [{name: u, user: {tokenFile: token}}]', 'sub/token': 'near' },
      env: { KUBECONFIG: 'home/sub/first:home/config' },
      shows: /Bearer near host=\S+$/m,
    },
    'the first current-context wins': {
      files: {
        first: 'current-context: mine\ncontexts: [{name: mine, context: {cluster: c, user: u, namespace: own}}]',
      },
      env: { KUBECONFIG: 'home/first:home/config' },
      shows: 'namespaces/own/pods',
    },
    'the flag wins over a broken KUBECONFIG': {
      files: { broken: 'a: [' },
      env: { KUBECONFIG: 'home/broken' },
      args: ['--kubeconfig', 'home/config'],
      shows: TOKEN,
    },
    'a pod with no current context': {
      isInPod: true,
      edit: swap(/current-context.*/, ''),
      shows: /Bearer mounted[^]*namespaces\/own\//,
    },
    'a pod with POD_NAMESPACE': {
      isInPod: true,
      edit: () => '# none',
      env: { POD_NAMESPACE: 'shop' },
      shows: /Bearer mounted[^]*namespaces\/shop\//,
    },
    'a pod with a context that has no namespace': {
      isInPod: true,
      context: { namespace: undefined },
      shows: /Bearer static[^]*namespaces\/own\//,
    },
  },
  'the server': {
    'plain HTTP gets no token': { cluster: { server: `http://${PLAIN}` }, shows: ANONYMOUS },
    'nor a password': {
      cluster: { server: `http://${PLAIN}` },
      user: { username: 'a', password: 'b' },
      shows: ANONYMOUS,
    },
    'and runs no plugin': { cluster: { server: `http://${PLAIN}` }, user: plugin(), shows: NO_PLUGIN },
    'but impersonates': {
      cluster: { server: `http://${PLAIN}` },
      args: ['--as', 'bob'],
      shows: 'impersonate-user=bob',
    },
    'no scheme': { cluster: { server: PLAIN, ...NO_AUTHORITY }, shows: ANONYMOUS },
    'no scheme beside an authority': { cluster: { server: `localhost:${PORTS.plain}` }, shows: ANONYMOUS },
    'a scheme in capitals': { cluster: { server: SERVER.toUpperCase() }, shows: TOKEN },
    'last slashes': { cluster: { server: `${SERVER}//` }, shows: 'list /api/v1/' },
    'a path and a query': {
      cluster: { server: `${SERVER}/k8s/clusters/c-1/?x=1` },
      shows: 'list /k8s/clusters/c-1/api/v1/',
    },
    'a login in the URL': {
      cluster: { server: SERVER.replace('//', '//al:p%40ss@') },
      shows: `Basic ${btoa('al:p@ss')}`,
    },
    IPv6: { cluster: { server: at(PORTS.ipv6, '[::1]') }, shows: TOKEN },
    'disable-compression': { cluster: { 'disable-compression': true }, shows: 'uncompressed' },
    'a redirect': { cluster: redirect(302, at(PORTS.second)), shows: `${TOKEN} host=127.0.0.1:${PORTS.second}` },
    'a redirect to another host of the cluster': {
      cluster: redirect(307, at(PORTS.second, 'localhost')),
      shows: `${TOKEN} host=localhost`,
    },
    'endless redirects': { cluster: { server: `${SERVER}/loop` }, refused: /10th in a row/ },
  },
  trust: {
    'an intermediate as the authority': { cluster: trusting(INTERMEDIATE.cert), shows: TOKEN },
    "the server's own certificate": { cluster: trusting(LEAF.cert), shows: TOKEN },
    'several, with text between': {
      cluster: trusting(`subject=x\n${STRANGER.cert}\nnext\n${ROOT.cert}`.replaceAll('\n', '\r\n')),
      shows: TOKEN,
    },
    'base64 in lines': {
      cluster: { 'certificate-authority-data': btoa(ROOT.cert).replace(/.{76}/g, '$&\n') },
      shows: TOKEN,
    },
    'a relative file': {
      cluster: { ...NO_AUTHORITY, 'certificate-authority': 'pki/ca' },
      files: { 'pki/ca': ROOT.cert },
      shows: TOKEN,
    },
    'a missing file': { cluster: { ...NO_AUTHORITY, 'certificate-authority': 'gone' }, refused: /no such file/ },
    'a file and data': {
      cluster: { 'certificate-authority': 'ca' },
      files: { ca: ROOT.cert },
      refused: /both certificate-authority and/,
    },
    'data that is no certificate': { cluster: trusting('REDACTED'), refused: /holds no PEM certificate/ },
    "a stranger's authority": { cluster: trusting(STRANGER.cert), refused: /not trust/ },
    'no authority': { cluster: NO_AUTHORITY, refused: /not trust/ },
    SSL_CERT_FILE: { cluster: NO_AUTHORITY, files: { ca: ROOT.cert }, env: { SSL_CERT_FILE: 'home/ca' }, shows: TOKEN },
    SSL_CERT_DIR: {
      cluster: NO_AUTHORITY,
      files: { 'pki/any': ROOT.cert },
      env: { SSL_CERT_DIR: 'gone:home/pki' },
      shows: TOKEN,
    },
    'SSL_CERT_FILE beside an authority': {
      cluster: trusting(STRANGER.cert),
      files: { ca: ROOT.cert },
      env: { SSL_CERT_FILE: 'home/ca' },
      refused: /not trust/,
    },
    'an authority and insecure-skip-tls-verify': {
      cluster: { 'insecure-skip-tls-verify': true },
      refused: /both a certificate authority and/,
    },
    'a certificate for other names': { cluster: { server: at(PORTS.otherName) }, refused: /other names/ },
    'tls-server-name': {
      cluster: { server: at(PORTS.otherName), 'tls-server-name': 'kubernetes' },
      shows: 'sni=kubernetes',
    },
    'an address as tls-server-name': {
      cluster: { server: at(PORTS.otherName), 'tls-server-name': '10.43.0.1' },
      shows: TOKEN,
    },
    'a common name alone': { cluster: { server: at(PORTS.commonNameOnly, 'localhost') }, refused: /other names/ },
    'an expired certificate': { cluster: { server: at(PORTS.expired) }, refused: /expired certificate/ },
  },
  proxies: {
    'proxy-url': { cluster: { 'proxy-url': `http://${PROXY}` }, shows: `CONNECT 127.0.0.1:${PORTS.api}` },
    'with a login': { cluster: { 'proxy-url': `http://al:p%40ss@${PROXY}` }, shows: 'al:p@ss' },
    'that is refused': {
      cluster: { 'proxy-url': `http://nobody:hush@${PROXY}` },
      refused: /^(?![^]*hush).*proxy answered 407/,
    },
    'an empty one': {
      cluster: { server: REMOTE, 'proxy-url': '' },
      env: { HTTPS_PROXY: PROXY },
      shows: `CONNECT ${REMOTE_NAME}`,
    },
    'one with no scheme': { cluster: { 'proxy-url': PROXY }, refused: /proxy-url is no/ },
    "HTTPS, signed by the cluster's authority": {
      cluster: { 'proxy-url': at(PORTS.secureProxy) },
      user: CERTIFICATE,
      shows: /certificate=alice[^]*CONNECT/,
    },
    'an IPv6 server behind one': {
      cluster: { server: at(PORTS.ipv6, '[::1]'), 'proxy-url': `http://${PROXY}` },
      shows: 'CONNECT [::1]:',
    },
    'plain HTTP behind one': {
      cluster: { server: `http://${PLAIN}`, 'proxy-url': `http://a:b@${PROXY}` },
      shows: `relays http://${PLAIN} Basic`,
    },
    'SOCKS resolves the name': {
      cluster: { server: at(PORTS.api, 'localhost'), 'proxy-url': `socks5://${SOCKS}` },
      shows: 'socks localhost',
    },
    'SOCKS with a login and IPv6': {
      cluster: { server: at(PORTS.ipv6, '[::1]'), 'proxy-url': `socks5://al:p%40ss@${SOCKS}` },
      shows: 'socks ::1 al:p@ss',
    },
    'plain HTTP behind SOCKS': {
      cluster: { server: `http://${PLAIN}`, 'proxy-url': `socks5://${SOCKS}` },
      shows: 'socks 127.0.0.1',
    },
    'SOCKS in https_proxy': {
      cluster: { server: REMOTE },
      env: { https_proxy: `socks5h://${SOCKS}` },
      shows: `socks ${REMOTE_NAME}`,
    },
    'HTTPS_PROXY never serves loopback': { env: { HTTPS_PROXY: PROXY }, shows: /^(?![^]*proxy)/ },
    'proxy-url wins over the variables': {
      cluster: { server: REMOTE, 'proxy-url': `socks5://${SOCKS}` },
      env: { HTTPS_PROXY: PROXY, NO_PROXY: '*' },
      shows: 'socks',
    },
  },
  users: {
    'a token beside a missing tokenFile': { user: { token, tokenFile: 'gone' }, shows: TOKEN },
    'a token beside an empty tokenFile': { user: { token, tokenFile: 'token' }, files: { token: '\n' }, shows: TOKEN },
    'a tokenFile wins over a token': {
      user: { token, tokenFile: 'token' },
      files: { token: ' filed\r\n' },
      shows: 'Bearer filed',
    },
    'a missing tokenFile alone': { user: { tokenFile: 'gone' }, refused: /no such file/ },
    'a line break in a token': { user: { token: 'a\nb' }, refused: /line break/ },
    'a password': {
      user: { username: 'al', password: 'pä:ss' },
      shows: `Basic ${Buffer.from('al:pä:ss').toString('base64')}`,
    },
    'a password and a token': {
      user: { token, username: 'al', password: 'x' },
      refused: /both a token and a password/,
    },
    'a certificate and a token': { user: { ...CERTIFICATE, token }, shows: /Bearer static.*certificate=alice/ },
    'a certificate and key in one file': {
      user: { 'client-certificate': 'both', 'client-key': 'both' },
      files: { both: CLIENT.key + CLIENT.cert },
      shows: 'certificate=alice',
    },
    'a certificate with no key': { user: { 'client-certificate-data': btoa(CLIENT.cert) }, refused: /has no key/ },
    "a certificate with another's key": {
      user: { ...CERTIFICATE, 'client-key-data': btoa(ROOT.key) },
      refused: /cannot be loaded.*mismatch/,
    },
    'a key with no certificate': { user: { token, 'client-key': 'gone' }, shows: TOKEN },
    'as, with uid, groups and extras': {
      user: {
        token,
        as: 'Zoë 李',
        'as-uid': '42',
        'as-groups': ['a, b', 'c'],
        'as-user-extra': { 'acme.example/pro ject%é': ['x', 'y'] },
      },
      shows:
        'impersonate-extra-acme.example%2fpro%20ject%25%c3%a9=x|y impersonate-group=a, b|c impersonate-uid=42 impersonate-user=Zoë 李',
    },
    'an empty as': { user: { token, as: '' }, args: ['--as', ''], shows: /^(?![^]*impersonate)/ },
    '--as keeps the groups': {
      user: { token, as: 'al', 'as-groups': ['ops'] },
      args: ['--as', 'bob'],
      shows: 'group=ops impersonate-user=bob',
    },
    '--as-group replaces the groups, and is not split at a comma': {
      user: { token, as: 'al', 'as-groups': ['ops'] },
      args: ['--as-group', 'a,b', '--as-group', 'c'],
      shows: 'group=a,b|c impersonate-user=al',
    },
    '--as-group with no as': { args: ['--as-group', 'viewers'], refused: /need as/ },
    'groups with no as': { user: { token, 'as-groups': ['viewers'] }, refused: /need as/ },
  },
  '--cluster and --user': {
    "replace the context's": { context: ELSEWHERE, args: ['--cluster', 'c', '--user', 'u'], shows: TOKEN },
    'each alone': { context: { user: 'other' }, args: ['--user', 'u'], shows: TOKEN },
    'need no context': {
      edit: swap('current-context: main', ''),
      args: ['--cluster', 'c', '--user', 'u'],
      shows: TOKEN,
    },
    'a cluster that is not there': { args: ['--cluster', 'other'], refused: /no cluster named other.*: c/ },
    'a user that is not there': { args: ['--user', 'other'], refused: /no user named other.*: u/ },
  },
  'exec plugins': {
    'a token': { user: plugin({ args: ['a b', ''] }), shows: /Bearer issued[^]*\["a b","",2\]/ },
    'a certificate': {
      user: plugin({}, printed({ clientCertificateData: CLIENT.cert, clientKeyData: CLIENT.key })),
      shows: 'certificate=alice',
    },
    'half of one': { user: plugin({}, printed({ token, clientCertificateData: CLIENT.cert })), refused: /only one of/ },
    'YAML output': {
      user: plugin({}, `apiVersion: ${V1}\nkind: ExecCredential\nstatus: {token: issued}`),
      shows: 'Bearer issued',
    },
    'JSON with tabs': { user: plugin({}, JSON.stringify(JSON.parse(printed({ token })), null, '\t')), shows: TOKEN },
    'beside a token': { user: { ...plugin(), token }, shows: NO_PLUGIN },
    'beside a certificate': { user: { ...plugin(), ...CERTIFICATE }, shows: NO_PLUGIN },
    'beside a password': { user: { ...plugin(), username: 'a', password: 'b' }, shows: NO_PLUGIN },
    "the cluster's details": { user: plugin({ provideClusterInfo: true }), shows: '["config",null]' },
    "the cluster's config": {
      user: plugin({ provideClusterInfo: true }),
      cluster: {
        ...NO_AUTHORITY,
        'certificate-authority': 'ca',
        'tls-server-name': 'localhost',
        'proxy-url': `http://${PROXY}`,
        'disable-compression': true,
        extensions: [
          { name: 'other', extension: { a: 1 } },
          { name: 'client.authentication.k8s.io/exec', extension: { audience: 'shop' } },
        ],
      },
      files: { ca: ROOT.cert },
      shows: '["config",[["audience","shop"]]]',
    },
    'v1beta1 needs no interactiveMode': {
      user: plugin({ apiVersion: `${V1}beta1`, interactiveMode: undefined }, printed({ token }, `${V1}beta1`)),
      shows: TOKEN,
    },
    'v1 does': { user: plugin({ interactiveMode: undefined }), refused: /needs an interactiveMode/ },
    v1alpha1: { user: plugin({ apiVersion: `${V1}alpha1` }), refused: /needs the apiVersion/ },
    'an answer in another version': {
      user: plugin({}, printed({ token }, `${V1}beta1`)),
      refused: /apiVersion is not the kubeconfig's/,
    },
    'one that needs a terminal': { user: plugin({ interactiveMode: 'Always' }), refused: /needs a terminal/ },
    'one that is not installed': { user: plugin({ command: 'no-such-plugin' }), refused: /not installed/ },
  },
  OIDC: {
    'a valid id-token': { user: oidc({ 'id-token': jwt(4e9) }), shows: /^(?![^]*issuer (?:GET|POST)).*Bearer e30/ },
    'an expired one is refreshed and saved': { user: oidc(), shows: REFRESHED },
    'a missing one too': { user: oidc({ 'id-token': undefined }), shows: REFRESHED },
    'a refresh token that is not rotated': { user: oidc({ 'refresh-token': 'lasting' }), shows: /saved .*"lasting"/ },
    'an issuer that wants the secret in the form': {
      user: oidc({ 'client-id': 'in-body' }),
      shows: 'client_id=in-body&client_secret=',
    },
    'a client with no secret': { user: oidc({ 'client-id': 'in-body', 'client-secret': undefined }), shows: REFRESHED },
    'an issuer behind HTTPS_PROXY': {
      user: oidc({ 'idp-issuer-url': at(PORTS.issuer, REMOTE_NAME) }),
      env: { HTTPS_PROXY: PROXY },
      shows: `CONNECT ${REMOTE_NAME}`,
    },
    'the user in the second of two files': {
      user: oidc(),
      files: { first: 'kind: Config' },
      env: { KUBECONFIG: 'home/first:home/config' },
      shows: REFRESHED,
    },
    'an issuer that is not trusted': {
      user: oidc({ 'idp-certificate-authority-data': undefined }),
      refused: /issuer at 127/,
    },
    'a revoked refresh token': { user: oidc({ 'refresh-token': 'revoked' }), refused: /invalid_grant.*Log in again/ },
    'no refresh token': { user: oidc({ 'refresh-token': undefined }), refused: /has no refresh-token/ },
    'an id-token that is no JWT': { user: oidc({ 'id-token': 'opaque' }), refused: /no JWT/ },
    'beside a token': { user: { ...oidc(), token }, shows: TOKEN },
    'the removed gcp provider': { user: { 'auth-provider': { name: 'gcp' } }, refused: /gke-gcloud-auth-plugin/ },
  },
};

/** kubectl hands the token to whoever a redirect names. */
export const UNSAFE_REDIRECTS: Record<string, Case> = {
  'to plain HTTP': { cluster: redirect(302, `http://${PLAIN}`) },
  'to a host that nothing vouches for': {
    cluster: { ...redirect(302, at(PORTS.second, 'localhost')), ...NO_AUTHORITY, 'insecure-skip-tls-verify': true },
  },
};
