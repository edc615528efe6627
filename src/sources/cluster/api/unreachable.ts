import { X509Certificate } from 'node:crypto';
import { UserError } from '../../../core/errors.ts';
import { sh } from '../../../core/text/shell.ts';
import type { ApiClient } from './client.ts';
import { ApiError } from './errors.ts';
import { IN_CLUSTER } from './kubeconfig.ts';

type Explanation = [problem: string, next: string];

const ON_THE_NODE = 'On a control-plane node, run: sudo podcause --local-node';
const RENEW = 'With kubeadm, on each control-plane node: kubeadm certs check-expiration, then kubeadm certs renew all';
const CHECK_PROXY = 'Check HTTPS_PROXY, NO_PROXY and proxy-url';
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)|CERT_SIGNATURE_FAILURE|CERT_UNTRUSTED/;

function expiryOf(pem: string | undefined): Date | undefined {
  try {
    return pem ? new Date(new X509Certificate(pem).validTo) : undefined;
  } catch {
    return undefined;
  }
}

function explainRejection(api: ApiClient): Explanation {
  const expiry = expiryOf(api.credentials.certificate);
  if (expiry && expiry.getTime() < api.now()) {
    const day = expiry.toISOString().slice(0, 10);
    return [
      `rejects the client certificate of ${api.user}, which expired on ${day}`,
      `${RENEW}, and copy the new admin.conf`,
    ];
  }
  return [
    `rejects the credentials of ${api.user}: they have expired, or belong to another cluster`,
    `Log in again or fetch a new kubeconfig, then check with: ${sh`kubectl --context ${api.context} auth whoami`}`,
  ];
}

function explain({ status, code = '', message, body }: ApiError, api: ApiClient): Explanation {
  const showConfig = `Check the address with: ${api.context === IN_CLUSTER ? 'kubectl get endpoints kubernetes -n default' : sh`kubectl --context ${api.context} config view --minify`}`;
  if (status === 401 || /ALERT_(?:BAD_CERT|CERTIFICATE|UNKNOWN_CA)/.test(code)) return explainRejection(api);
  if (status === 429) return ['is overloaded and keeps turning requests away (429)', 'Wait, or ask for less with -n'];
  if (body && status >= 500) {
    return [`is failing: ${message}`, `To see which part, run: kubectl get --raw '/readyz?verbose'\n${ON_THE_NODE}`];
  }
  if (body) return [`refuses the request: ${message}`, 'To see your rights, run: kubectl auth can-i --list'];
  if (status === 400 && /HTTP request to an HTTPS server/.test(message)) {
    return [
      'speaks HTTPS, and the kubeconfig asks for plain HTTP',
      'In the kubeconfig, write the server with https://',
    ];
  }
  if (code === 'EPROXY') return [`cannot be reached: ${message}`, CHECK_PROXY];
  if (status > 0 || code === 'ENOTAPI') {
    return [`is not what answered (${message}). A proxy, load balancer or login page is in the way`, showConfig];
  }
  if (code === 'ECONNREFUSED') {
    return api.credentials.proxy
      ? ['cannot be reached, because the proxy refused the connection', CHECK_PROXY]
      : ['refused the connection: it is not running, or a firewall rejects the port', `${showConfig}\n${ON_THE_NODE}`];
  }
  if (code === 'ETIMEDOUT') {
    return [
      `timed out (${message}): it is overloaded, its machine is off, or a firewall or a missing VPN drops the packets`,
      `To wait longer, add --request-timeout 2m\n${ON_THE_NODE}`,
    ];
  }
  if (/^E(?:HOST|NET)UNREACH$/.test(code))
    return ['has no route from here: its machine, or a VPN, is down', showConfig];
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') {
    return [`cannot be found in DNS (${message}): a VPN is down, or the cluster is gone`, showConfig];
  }
  if (code === 'CERT_HAS_EXPIRED') return ['has an expired certificate', `${RENEW}, and restart the control plane`];
  if (code === 'CERT_NOT_YET_VALID')
    return ['has a certificate that is not valid yet', 'Compare the clocks with: date -u'];
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return [`has a certificate for other names (${message})`, 'Use one of those as the server, or as tls-server-name'];
  }
  if (UNTRUSTED.test(code)) {
    return [
      'has a certificate that the kubeconfig does not trust: the cluster was rebuilt, or a proxy opens the connection',
      'Fetch a new kubeconfig (with kubeadm, /etc/kubernetes/admin.conf)',
    ];
  }
  if (code === 'ECONNRESET')
    return ['closed the connection: it is restarting, or its load balancer has no backend', ON_THE_NODE];
  return [`cannot be reached: ${message}`, showConfig];
}

/** Turns the failure of a first request into what is wrong with the way to the API server, and what to run next. */
export function explainUnreachable(error: unknown, api: ApiClient): unknown {
  if (!(error instanceof ApiError)) return error;
  const [problem, next] = explain(error, api);
  const { proxy } = api.credentials;
  const via = proxy && URL.canParse(proxy) ? `, through the proxy ${new URL(proxy).host}` : '';
  return new UserError(`The API server at ${api.server} (context ${api.context || 'none'}${via}) ${problem}.\n${next}`);
}
