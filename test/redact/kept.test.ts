import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { collectDocuments } from '../../src/core/analyse.ts';
import { settingsOf } from '../../src/core/evidence/addresses.ts';
import { Evidence } from '../../src/core/evidence/evidence.ts';
import { keptArguments, keptValue } from '../../src/core/redact/kept-settings.ts';
import { knownSecretMasker } from '../../src/core/redact/known-secrets.ts';
import { renderJson } from '../../src/core/render/json.ts';
import { CASE_INPUTS } from '../support/all-cases.ts';
import { documentsOf } from '../support/cause-cases.ts';
import { ago, crashLoop, event, list, pod, POD_NAME } from '../support/objects.ts';
import { record, withoutSources } from './support.ts';

const LOG = `shop/${POD_NAME}`;
const object = (kind: string, rest: object, metadata = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name: 'conf', namespace: 'shop', ...metadata },
  ...rest,
});
const crashing = (container: object, more = {}) => pod({ status: crashLoop(), container, ...more });
const variables = (values: Record<string, string>) => ({
  env: Object.entries(values).map(([name, value]) => ({ name, value })),
});

describe('of a setting', () => {
  it.each([
    ['DB_HOST', 'orders-db'],
    ['KAFKA_BROKERS', 'a.data:9092,b.data:9092'],
    ['CART_SERVICE_ADDR', 'cart:7070'],
    ['PORT', '8080'],
    ['LISTEN', ':8080'],
    ['ASPNETCORE_URLS', 'http://+:8080'],
    ['API', 'https://api.example/v1/orders'],
    ['TARGET', 'http://$(HOST):$(PORT)/'],
    ['CONFIG', '/etc/app/config.yaml'],
    ['DB_PASSWORD_FILE', '/run/secrets/db'],
    ['DB_PASSWORD', '$(FROM_SECRET)'],
    ['POSTGRES_USER', 'orders'],
    ['LOG_LEVEL', 'verbose'],
    ['GOMEMLIMIT', '900MiB'],
    ['NODE_OPTIONS', '--max-old-space-size=4096'],
    ['JAVA_OPTS', '-Xmx1g -XX:MaxRAMPercentage=75.0 -XX:+UseG1GC -XX:MaxMetaspaceSize=256m'],
    ['AWS_ROLE_ARN', 'arn:aws:iam::111122223333:role/orders'],
  ])('%s=%s is kept', (name, value) => expect(keptValue(name, value)).toBe(value));

  it.each([
    ['MAGIC', 'swordfish', '***'],
    ['PIN', '1234', '***'],
    ['ACCOUNT', '48151623', '***'],
    [
      'DATABASE_URL',
      'postgres://app:a/b#c@db:5432/shop?sslmode=disable&x=swordfish',
      'postgres://app:***@db:5432/shop?sslmode=disable&x=***',
    ],
    ['REPO', 'https://swordfish@git.example/r.git', 'https://***@git.example/r.git'],
    ['ALERTS', 'https://chat.example/hooks/swordfish', 'https://chat.example/***'],
    ['STORE', 'Server=db;Port=1433;Password=a&b;', '*** host=db Port=1433'],
    ['JAVA_OPTS', '-Xmx1g -Dmagic=swordfish', '-Xmx1g -Dmagic=***'],
    ['pgpass', 'db:5432:shop:app:swordfish\n', '***'],
    ['nginx.conf', 'listen 80;\nproxy_pass http://web:8080/a;\nset $x swordfish;', '*** listen 80 http://web:8080'],
  ])('%s=%j becomes %s', (name, value, kept) => {
    expect(keptValue(name, value)).toBe(kept);
    expect(keptValue(name, kept)).toBe(kept);
  });

  it.each([
    ['kube-apiserver --secure-port=6443 --etcd-servers=https://127.0.0.1:2379 --tls-private-key-file=/etc/pki/a.key'],
    ['java -Xmx2g -jar /app/app.jar --server.port=8081'],
    ['pg_isready -U orders -d shop -h db -p 5432'],
    ['npm run start'],
    ['tool sync -w swordfish -qswordfish swordfish', 'tool sync -w *** -q*** ***'],
    ['redis-cli -a 1234 ping', 'redis-cli -a *** ping'],
  ])('the command %s is kept as far as it is known', (line, kept = line) =>
    expect(keptArguments(line.split(' ')).join(' ')).toBe(kept),
  );

  it('a script keeps its programs and addresses, and not the files that it writes', () => {
    const script =
      'cat > /tmp/a <<EOF\nswordfish\nEOF\nuntil nc -z db 5432; do sleep 1; done; echo "a;swordfish" | tool';
    expect(keptArguments(['sh', '-c', script])[2]).toBe(
      'cat > /tmp/a ***\nuntil nc -z db 5432; do sleep 1; done; echo "***;***" | tool',
    );
  });
});

describe('a value that a log repeats', () => {
  const masked = (values: Record<string, string>, text: string) =>
    knownSecretMasker(record([crashing(variables(values))]).found)(text);

  it.each([
    [
      { DB_PASSWORD: 'hunter' },
      'login hunter, not hunters or hunter.example',
      'login ***, not hunters or hunter.example',
    ],
    [{ DB_PASSWORD: 'a b&c/d' }, 'tried a b&c/d as a%20b%26c%2Fd', 'tried *** as ***'],
    [{ DB_PASSWORD: '5432' }, 'sent 5432 to db:5432', 'sent *** to db:5432'],
    [{ URL: 'amqp://app:p%40ssw@mq' }, 'bad login p@ssw at mq', 'bad login *** at mq'],
    [{ ANYTHING: 'neo4j/Zx81Qm72Lk' }, 'neo4j refused Zx81Qm72Lk', 'neo4j refused ***'],
    [{ DB_PASSWORD: 'shop' }, 'no database shop', 'no database shop'],
    [{ DB_PASSWORD: 'password' }, 'password authentication failed', 'password authentication failed'],
    [{ QUEUE: 'orders-v2', SECRET_NAME: 'db-login' }, 'no orders-v2, db-login', 'no orders-v2, db-login'],
  ])('%j in "%s"', (values, text, expected) => expect(masked(values, text)).toBe(expected));

  it('is masked however many there are', () => {
    const passwords = Array.from({ length: 5000 }, (_, index) => `same-start-${index}-end`);
    const pods = passwords.map((value, index) => crashing(variables({ PASSWORD: value }), { name: `w${index}` }));
    const mask = knownSecretMasker(collectDocuments(documentsOf({ 'pods.json': list(...pods) })));
    expect(new Set(passwords.map((value) => mask(`with ${value}`)))).toEqual(new Set(['with ***']));
  }, 60_000);
});

describe('a planted secret', () => {
  const inContainer = (container: object) => [crashing(container)];
  const inSpec = (spec: object) => [crashing({}, { spec })];
  const beside = (other: object) => [crashing({ envFrom: [{ configMapRef: { name: 'conf' } }] }), other];
  const hook = (handler: object) => inContainer({ livenessProbe: handler, lifecycle: { preStop: handler } });
  /** `true` marks the places whose values podcause also knows again in a log. */
  const PLACES: Record<string, [(text: string, name: string) => object[], boolean?]> = {
    variable: [(value, name) => inContainer({ env: [{ name, value }] }), true],
    argument: [(text) => inContainer({ command: ['tool', 'run'], args: [text] }), true],
    'flag and value': [(text, name) => inContainer({ command: ['tool', `--${name}`, text] }), true],
    'flag=value': [(text, name) => inContainer({ args: [`--${name}=${text}`] }), true],
    script: [(text) => inContainer({ command: ['sh', '-c', `tool run '${text}'; exit 1`] }), true],
    ConfigMap: [(text, name) => beside(object('ConfigMap', { data: { [name]: text } })), true],
    'binary data': [(text, name) => beside(object('ConfigMap', { binaryData: { [name]: text } }))],
    'init container': [(value, name) => inSpec({ initContainers: [{ name: 'init', env: [{ name, value }] }] }), true],
    'debug container': [(text) => inSpec({ ephemeralContainers: [{ name: 'debug', args: ['run', text] }] })],
    'probe command': [(text) => hook({ exec: { command: ['tool', 'check', text] } }), true],
    'probe header': [(value, name) => hook({ httpGet: { port: 80, httpHeaders: [{ name, value }] } })],
    'probe query': [(text, name) => hook({ httpGet: { port: 80, path: `/up?${name}=${encodeURIComponent(text)}` } })],
    annotation: [(text, name) => [crashing({}, { metadata: { annotations: { [`acme.example/${name}`]: text } } })]],
    'volume attribute': [
      (text, name) => inSpec({ volumes: [{ name: 'v', csi: { volumeAttributes: { [name]: text } } }] }),
    ],
    'volume option': [(text, name) => inSpec({ volumes: [{ name: 'v', flexVolume: { options: { [name]: text } } }] })],
    'mount option': [
      (text, name) => beside(object('PersistentVolume', { spec: { mountOptions: [`${name}=${text}`] } })),
    ],
    'storage parameter': [(text, name) => beside(object('StorageClass', { parameters: { [name]: text } }))],
    'webhook URL': [
      (text) =>
        beside(
          object('MutatingWebhookConfiguration', {
            webhooks: [{ clientConfig: { url: `https://a.example/?t=${encodeURIComponent(text)}` } }],
          }),
        ),
    ],
    template: [
      (value, name) =>
        beside(
          object('CronJob', {
            spec: {
              jobTemplate: {
                spec: {
                  template: {
                    metadata: { annotations: { [name]: value } },
                    spec: { containers: [{ name: 'c', env: [{ name, value }] }] },
                  },
                },
              },
            },
          }),
        ),
      true,
    ],
    'field of a later Kubernetes': [(text) => inSpec({ novelty: { detail: [text] } })],
  };
  const FORMS = [
    (secret: string) => secret,
    (secret: string) => `app:${secret}`,
    (secret: string) => `postgres://app:${secret}@db:5432/shop`,
    (secret: string) => `https://${secret}@git.example/r.git`,
    (secret: string) => `https://api.example/v1?x=${secret}`,
    (secret: string) => `Server=db;X=${secret};`,
    (secret: string) => `{"x":"${secret}"}`,
    (secret: string) => `port 6379\nx ${secret}\n`,
    (secret: string) => `<x>${secret}</x>`,
    (secret: string) => `-Xmx1g -Dx=${secret}`,
  ];
  const names = fc.constantFrom('DB_PASSWORD', 'stripe-key', 'extra', 'app.conf', 'DB_HOST', 'MODE', 'URL');
  const settings = { seed: Number(process.env.SEED ?? 1), numRuns: 60 };

  it.each(Object.keys(PLACES))('in the %s reaches no bundle and no report', (place) => {
    const [plant, isKnown] = PLACES[place];
    const generated = fc.stringMatching(/^SEK\d[a-z][A-Za-z\d]{4,20}$/);
    fc.assert(
      fc.property(generated, fc.constantFrom(...FORMS), names, (secret, form, name) => {
        const logs = { [LOG]: `panic: cannot use ${isKnown ? secret : 'it'}` };
        const { content, live } = record(plant(form(secret), name), { logs });
        expect(live.findings).not.toEqual([]);
        expect(content + JSON.stringify(live)).not.toContain('SEK');
      }),
      settings,
    );
  });

  it.each(Object.keys(PLACES))('in the %s is withheld though it is a plain word under a plain name', (place) => {
    for (const form of FORMS) {
      const { content, live } = record(PLACES[place][0](form('swordfish'), 'extra'));
      expect(content + JSON.stringify(live)).not.toContain('swordfish');
    }
  });
});

it.each([
  { exec: { command: ['sh', '-c', "tool check 'swordfish'"] } },
  { httpGet: { port: 8080, path: '/up?x=swordfish' } },
])('a report quotes of the probe %j what a bundle keeps', async (livenessProbe) => {
  const failure = 'exec' in livenessProbe ? 'sh: tool: not found' : 'HTTP probe failed with statuscode: 404';
  const { live, reopen } = record([
    pod({ status: crashLoop({ exitCode: 137, lifetime: 55 }), container: { livenessProbe } }),
    event('Unhealthy', `Liveness probe failed: ${failure}`),
  ]);
  expect(renderJson(live)).toMatch(/(?:check '|x=)\*\*\*|"probe-command-broken"/);
  expect(renderJson(live)).not.toContain('swordfish');
  expect(withoutSources(await reopen())).toEqual(withoutSources(live));
});

it('takes no part of a password for the host of a URL', () => {
  const { found } = record([crashing(variables({ DATABASE_URL: 'postgres://app:a@Sword/fish@db:5432/shop' }))]);
  const evidence = new Evidence(found);
  expect(settingsOf(evidence.list('Pod')[0], evidence)).toMatchObject([{ host: 'db', port: 5432 }]);
});

describe('a bundle', () => {
  it('shows the size of a withheld value and that it changed, by marks that do not depend on it', () => {
    const saved = (...passwords: string[]) =>
      record(passwords.map((PASSWORD, index) => pod({ name: `p${index}`, container: variables({ PASSWORD }) })))
        .saved('Pod')
        .map(({ spec, withheld }) => [spec.containers[0].env[0].value, withheld]);
    const expected = [
      ['***~A', { A: 3 }],
      ['***~B', { B: 5 }],
      ['***~A', { A: 3 }],
    ];
    expect(saved('one', 'three', 'one')).toEqual(expected);
    expect(saved('two', 'seven', 'two')).toEqual(expected);
  });

  it('keeps who wrote an object, who manages it, and what a mesh or a cloud did to it', () => {
    const annotations = {
      'deployment.kubernetes.io/revision': '12',
      'meta.helm.sh/release-name': 'orders',
      'argocd.argoproj.io/tracking-id': 'orders:apps/Deployment:shop/api',
      'eks.amazonaws.com/role-arn': 'arn:aws:iam::111122223333:role/orders',
      'iam.gke.io/gcp-service-account': 'orders@acme.iam.gserviceaccount.com',
      'azure.workload.identity/client-id': '0b6f1c1e-5a3c-4d0e-9c55-1f2e3d4c5b6a',
      'sidecar.istio.io/status': '{"initContainers":["istio-init"],"containers":["istio-proxy"],"revision":"default"}',
    };
    const writer = { manager: 'kubectl-edit', operation: 'Update', time: ago(60) };
    const probers = (token: string) =>
      JSON.stringify({
        '/app-health/api/livez': { httpGet: { path: '/up', port: 80, httpHeaders: [{ name: 'X', value: token }] } },
      });
    const metadata = { annotations, managedFields: [{ ...writer, fieldsV1: { 'f:spec': {} } }] };
    const [saved] = record([
      pod({ metadata, container: variables({ ISTIO_KUBE_APP_PROBERS: probers('swordfish') }) }),
    ]).saved('Pod');
    expect(saved.metadata).toMatchObject({ annotations });
    expect(saved.metadata.managedFields).toEqual([writer]);
    expect(saved.spec.containers[0].env[0].value).toBe(probers('***~A'));
  });

  const neighbour = (name: string) =>
    crashing(
      {
        image: 'private-image',
        args: ['--private-flag'],
        ...variables({ PRIVATE: '1' }),
        ports: [{ containerPort: 5432 }],
      },
      { name, namespace: 'other', podStatus: { podIP: `10.42.2.${name.length}` } },
    );

  it('has only an outline of a pod outside the scope', async () => {
    const { content, saved, live, reopen } = record(
      [
        crashing({}),
        neighbour('tenant'),
        event('BackOff', 'private event', { about: { name: 'tenant', namespace: 'other' } }),
      ],
      { logs: { [LOG]: 'panic: boom', 'other/tenant': 'panic: private log' }, scope: { namespace: 'shop' } },
    );
    expect(content).not.toMatch(/private/i);
    expect(saved('Pod')[1]).toMatchObject({
      spec: { nodeName: 'worker-1', containers: [{ ports: [{ containerPort: 5432 }] }] },
    });
    expect(withoutSources(await reopen())).toEqual(withoutSources(live));
  });

  it('keeps the log of one where the root lies', async () => {
    const service = object(
      'Service',
      { spec: { selector: { app: 'db' }, ports: [{ port: 5432 }] } },
      { name: 'db', namespace: 'other' },
    );
    const logs = {
      [LOG]: 'panic: dial tcp db.other.svc.cluster.local:5432: connect: connection refused',
      'other/db': 'FATAL: could not write to file "pg_wal/x": No space left on device',
      'other/tenant': 'panic: private log',
    };
    const { content, live, reopen } = record([crashing({}), service, neighbour('db'), neighbour('tenant')], {
      logs,
      scope: { namespace: 'shop' },
    });
    expect(live.findings[0].cause).toBe('volume-full');
    expect(content).not.toContain('private log');
    expect(withoutSources(await reopen())).toEqual(withoutSources(live));
  });

  it("gives the findings of the live run for every cause's cases", async () => {
    let compared = 0;
    for (const input of CASE_INPUTS.filter((each) => typeof each === 'object')) {
      const files = Object.entries(input).map(([name, file]) =>
        name === 'metrics.json' ? JSON.stringify(file) : file,
      ) as (string | { items?: object[] })[];
      const objects = files.flatMap((file) => (typeof file === 'object' ? (file.items ?? file) : []));
      if (objects.length === 0) continue;
      const texts = files.filter((file) => typeof file === 'string');
      const { live, reopen } = record(objects, { texts, scope: { namespace: 'shop' } });
      expect.soft(withoutSources(await reopen())).toEqual(withoutSources(live));
      compared++;
    }
    expect(compared).toBeGreaterThan(100);
  }, 120_000);
});
