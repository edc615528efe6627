import type { Target } from './kubeconfig.ts';
import type { ExecConfig } from './kubeconfig-file.ts';

const EXEC_V1 = 'client.authentication.k8s.io/v1';
const REMOVED_PROVIDERS = new Map([
  ['gcp', 'gke-gcloud-auth-plugin'],
  ['azure', 'kubelogin'],
]);

type Rule = [isBroken: unknown, problem: string];

function execRules({ command, apiVersion, interactiveMode, env }: ExecConfig): Rule[] {
  return [
    [!command, 'its exec plugin has no command'],
    [![EXEC_V1, `${EXEC_V1}beta1`].includes(apiVersion), `its exec plugin needs the apiVersion ${EXEC_V1} or v1beta1`],
    [
      interactiveMode ? !['Never', 'IfAvailable', 'Always'].includes(interactiveMode) : apiVersion === EXEC_V1,
      'its exec plugin needs an interactiveMode of Never, IfAvailable or Always',
    ],
    [env.some(({ name }) => !name), 'a variable of its exec plugin has no name'],
  ];
}

function providerRules(name: string, config: Record<string, string>): Rule[] {
  const successor = REMOVED_PROVIDERS.get(name);
  return [
    [successor, `the auth-provider ${name} has been removed from Kubernetes. Use the exec plugin ${successor}`],
    [name !== 'oidc', `there is no auth-provider named ${name}`],
    [!config['idp-issuer-url'] || !config['client-id'], 'its auth-provider needs idp-issuer-url and client-id'],
  ];
}

/** What makes kubectl refuse a context. To guess instead could mean acting as someone else, or trusting another server. */
export function conflictIn({ server, cluster, user }: Target): string | undefined {
  const { exec, 'auth-provider': provider, 'as-uid': uid, 'as-groups': groups, 'as-user-extra': extra } = user;
  const hasCertificate = user['client-certificate'] || user['client-certificate-data'];
  const hasAuthority = cluster['certificate-authority'] || cluster['certificate-authority-data'];
  const isSecure = server.startsWith('https:');
  const proxy = cluster['proxy-url'];
  const both = (field: string): string => `it has both ${field} and ${field}-data`;
  const rules: Rule[] = [
    [
      proxy && !(/^(?:https?|socks5):\/\//i.test(proxy) && URL.canParse(proxy)),
      'its proxy-url is no http, https or socks5 URL',
    ],
    [cluster['certificate-authority'] && cluster['certificate-authority-data'], both('certificate-authority')],
    [user['client-certificate'] && user['client-certificate-data'], both('client-certificate')],
    [hasCertificate && user['client-key'] && user['client-key-data'], both('client-key')],
    [hasCertificate && !user['client-key'] && !user['client-key-data'], 'its client certificate has no key'],
    [
      isSecure && hasAuthority && cluster['insecure-skip-tls-verify'],
      'it has both a certificate authority and insecure-skip-tls-verify',
    ],
    [
      user.token ? user.username || user.password : isSecure && user.tokenFile && user.username,
      'it has both a token and a password',
    ],
    [
      !user.as && (uid || groups.length > 0 || Object.keys(extra).length > 0),
      '--as-group, as-uid, as-groups and as-user-extra need as, or --as',
    ],
    [exec && provider, 'it has both an exec plugin and an auth-provider'],
    ...(exec ? execRules(exec) : []),
    ...(provider && isSecure ? providerRules(provider.name, provider.config) : []),
  ];
  return rules.find(([isBroken]) => isBroken)?.[1];
}
