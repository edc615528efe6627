import { UserError } from '../../../core/errors.ts';

export interface ServiceAddress {
  namespace: string;
  service: string;
  port: string;
  /** What comes before `/api/v1`. */
  prefix: string;
}

/** What `--prometheus` says. */
export type PrometheusAddress = URL | ServiceAddress | 'auto' | 'off';

const SERVICE =
  /^([a-z0-9][a-z0-9-]{0,62})\/((?:https:)?[a-z0-9][a-z0-9-]{0,62}):([a-z0-9-]{1,15})((?:\/[\w:-]+)*)\/?$/;

export function parseAddress(text = 'auto'): PrometheusAddress {
  if (text === 'auto' || text === 'off') return text;
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return new URL(text);
  const [, namespace, service, port, prefix = ''] = SERVICE.exec(text) ?? [];
  if (namespace && service && port) return { namespace, service, port, prefix };
  throw new UserError(
    '--prometheus takes a URL such as https://prometheus.example.com, NAMESPACE/SERVICE:PORT such as monitoring/prometheus:9090, auto or off.',
  );
}

/** For a sentence. A URL may hold a password. */
export function addressText(address: URL | ServiceAddress): string {
  return address instanceof URL ? address.origin : `${address.namespace}/${address.service}:${address.port}`;
}
