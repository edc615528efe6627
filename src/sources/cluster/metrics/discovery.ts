import type { Service } from '../../../core/evidence/kinds.ts';
import type { ServiceAddress } from './address.ts';

interface Product {
  /** Its Service's name, or the `app.kubernetes.io/name` and `component` labels joined by a hyphen. */
  name: RegExp;
  prefix?: string;
}

/** Best first. Prometheus itself holds this cluster alone, where the others may hold many. */
const PRODUCTS: Product[] = [
  { name: /(?:^|-)prometheus(?:-k8s|-server)?$/ },
  { name: /^prometheus-operated$/ },
  { name: /(?:^|-)vmsingle(?:-|$)|victoria-metrics-single(?:-server)?$/ },
  { name: /(?:^|-)vmselect(?:-|$)/, prefix: '/select/0/prometheus' },
  { name: /(?:^|-)thanos-quer(?:y|ier)(?:-frontend)?$/ },
  { name: /(?:^|-)mimir(?:-distributed)?-(?:nginx|gateway)$/, prefix: '/prometheus' },
  { name: /(?:^|-)mimir(?:-distributed)?(?:-query-frontend)?$/, prefix: '/prometheus' },
];
const WEB_PORT = /^(?:http-web|web|http|http-metrics|http-query)$/;

function productOf({ name, labels = {} }: Service): number {
  const app = labels['app.kubernetes.io/name'] ?? labels.app;
  const component = labels['app.kubernetes.io/component'] ?? labels.component;
  const names = [name ?? '', component && component !== app ? `${app}-${component}` : (app ?? '')];
  return PRODUCTS.findIndex((product) => names.some((each) => product.name.test(each)));
}

/** The Services that look as if they spoke Prometheus's query API, the likeliest first. */
export function candidatesAmong(services: readonly Service[]): ServiceAddress[] {
  return services
    .map((service) => ({ service, rank: productOf(service) }))
    .filter(({ service, rank }) => rank >= 0 && service.type !== 'ExternalName')
    .sort((a, b) => a.rank - b.rank)
    .flatMap(({ service: { name, namespace, ports = [] }, rank }) => {
      const web =
        ports.find((each) => WEB_PORT.test(each.name ?? '')) ?? ports.find((each) => !/grpc/.test(each.name ?? ''));
      const prefix = PRODUCTS[rank]?.prefix ?? '';
      return web && name && namespace ? { namespace, service: name, port: String(web.port), prefix } : [];
    });
}
