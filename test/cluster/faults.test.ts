import { describe, expect, it } from 'vitest';
import { UserError } from '../../src/core/errors.ts';
import { crashingPod, healthyPod } from './support/api-objects.ts';
import { makeCertificate } from './support/certificate.ts';
import { refuse, reply, startApi, type Fault } from './support/mock-api.ts';
import { namesOf, read } from './support/read.ts';

async function withPods(count: number, fault: Fault) {
  const api = await startApi();
  api.put(...Array.from({ length: count }, (_, index) => healthyPod(`web-${index}`)));
  api.fault = fault;
  return api;
}

function times(count: number, applies: (request: Parameters<Fault>[0]) => unknown, fault: Fault): Fault {
  return (request, response) => applies(request) && count-- > 0 && fault(request, response);
}

const cut: Fault = (_, response) => {
  response.writeHead(200).write('{"items":[{"metadata":{"name":"half', () => response.destroy());
  return true;
};

async function refusal(reading: Promise<unknown>) {
  const error = await reading.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  return error.message;
}

describe('an API server that cannot be used is diagnosed', () => {
  it.each<[string, Fault, RegExp]>([
    ['401', (_, response) => refuse(response, 401, 'Unauthorized'), /rejects the credentials of tester[^]*auth whoami/],
    ['403', (_, response) => refuse(response, 403, 'User "x" cannot list'), /User "x" cannot list[^]*auth can-i/],
    ['429', (_, response) => refuse(response, 429, 'slow down', {}, { 'Retry-After': '0' }), /overloaded/],
    ['500', (_, response) => refuse(response, 500, 'etcdserver: request timed out'), /failing: etcdserver[^]*readyz/],
    [
      'an HTML error',
      (_, response) => reply(response, 502, '<html><title>Bad Gateway</title>'),
      /"Bad Gateway".*load balancer/,
    ],
    ['a login page', (_, response) => reply(response, 200, '<!doctype html><h1>Sign in</h1>'), /"Sign in".*login page/],
    ['JSON of another kind', (_, response) => reply(response, 200, { hello: 1 }), /not a list/],
    ['a stall', () => true, /timed out \(no answer within 1 s\)[^]*--request-timeout/],
    ['a stall in mid-reply', (_, response) => response.write('{') || true, /timed out/],
    ['a cut connection', cut, /closed the connection/],
  ])('%s', async (_, fault, expected) => {
    expect(await refusal(read(await withPods(1, fault), { requestTimeout: '1s' }))).toMatch(expected);
  });

  it('a refused connection', async () => {
    const api = await startApi();
    await api.stop();
    expect(await refusal(read(api))).toMatch(
      /127\.0\.0\.1:\d+ \(context mock\) refused the connection[^]*--local-node/,
    );
  });

  it('an expired certificate', async () => {
    expect(await refusal(read(await startApi(makeCertificate('api', -1))))).toMatch(
      /expired certificate[^]*kubeadm certs/,
    );
  });

  it('a certificate from another authority', async () => {
    const api = await startApi();
    api.writeKubeconfig({ cluster: { 'certificate-authority-data': btoa(makeCertificate('other').cert) } });
    expect(await refusal(read(api))).toContain('does not trust');
  });

  it('an expired client certificate', async () => {
    const api = await withPods(0, (_, response) => refuse(response, 401));
    const { cert, key } = makeCertificate('admin', -3);
    api.writeKubeconfig({ user: { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) } });
    expect(await refusal(read(api))).toMatch(/client certificate of tester, which expired on \d{4}-/);
  });
});

describe('a passing fault costs nothing', () => {
  const onSecondPage = ({ query }: Parameters<Fault>[0]) => query.continue;
  it.each<[string, Fault]>([
    ['429', (_, response) => refuse(response, 429, 'slow down', {}, { 'Retry-After': '0' })],
    ['500', (_, response) => refuse(response, 500)],
    ['410', ({ query }, response) => refuse(response, 410, 'expired', { metadata: { continue: query.continue } })],
    ['410 with no way on', (_, response) => refuse(response, 410, 'expired')],
    ['a cut in mid-list', cut],
  ])('%s', async (_, fault) => {
    const found = await read(await withPods(700, times(1, onSecondPage, fault)));
    expect(new Set(namesOf(found, 'Pod')).size).toBe(700);
    expect(namesOf(found, 'Pod')).toHaveLength(700);
    expect(found.gaps).toEqual([]);
  });

  it('waits as long as Retry-After says', async () => {
    const seen: number[] = [];
    await read(
      await withPods(1, ({ path }, response) => {
        return (
          path === '/version' &&
          seen.push(Date.now()) === 1 &&
          refuse(response, 429, 'wait', {}, { 'Retry-After': '1' })
        );
      }),
    );
    expect(seen[1] - seen[0]).toBeGreaterThan(950);
  });
});

describe('a lasting fault is a gap', () => {
  it('403 on some kinds, which then prove no absence', async () => {
    const api = await withPods(
      0,
      ({ path }, response) => /\/(nodes|services|log)$/.test(path) && refuse(response, 403),
    );
    api.put(crashingPod('bad'));
    const found = await read(api);
    expect(found.gaps).toEqual([
      { what: 'container logs, nodes, services, services in kube-system', why: expect.stringContaining('403') },
    ]);
    expect(found.listings.map(({ kind }) => kind)).not.toContain('Service');
    expect(namesOf(found, 'Pod')).toEqual(['bad']);
  });

  it('a list that is cut again and again keeps its first page', async () => {
    const found = await read(
      await withPods(700, (request, response) => request.query.continue && cut(request, response)),
    );
    expect(namesOf(found, 'Pod')).toHaveLength(500);
    expect(found.gaps).toMatchObject([{ what: 'pods after the first 500' }]);
    expect(found.listings.map(({ kind }) => kind)).not.toContain('Pod');
  });

  it('a kubelet that stalls is not asked for every log', async () => {
    const api = await withPods(0, ({ path }) => path.endsWith('/log'));
    api.put(...Array.from({ length: 30 }, (_, index) => crashingPod(`bad-${index}`)));
    const found = await read(api, { requestTimeout: '2s' });
    expect(found.gaps).toEqual([{ what: 'container logs on n1', why: 'no answer within 2 s' }]);
    expect(api.requests.filter(({ path }) => path.endsWith('/log')).length).toBeLessThanOrEqual(6);
  });
});

it('finds the kinds that an old cluster serves only in beta', async () => {
  const beta = '/apis/batch/v1beta1/namespaces/shop/cronjobs';
  const api = await withPods(1, ({ path }, response) =>
    path === beta
      ? reply(response, 200, { items: [{ metadata: { name: 'report', namespace: 'shop' } }] })
      : path.includes('/cronjobs') && reply(response, 404, '404 page not found'),
  );
  const found = await read(api);
  expect([namesOf(found, 'CronJob'), found.gaps]).toEqual([['report'], []]);
});
