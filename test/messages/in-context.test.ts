import { expect, test } from 'vitest';
import { diagnoseInput } from '../support/cause-cases.ts';
import { crashLoop, event, list, logOf, pod, unready, waiting } from '../support/objects.ts';

const first = (input: Parameters<typeof diagnoseInput>[0]) => diagnoseInput(input).findings[0];
const journal = (program: string, ...lines: string[]) =>
  lines
    .map((line) => `Mar 10 12:00:00 node1 ${line.includes('.service') ? 'systemd[1]' : `${program}[12]`}: ${line}\n`)
    .join('');
const SANDBOX =
  'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "77f1": plugin type="x" failed (add): ';
const MOUNT = 'MountVolume.SetUp failed for volume "data" : rpc error: code = Internal desc = ';
const START =
  'Error: failed to create containerd task: failed to create shim task: OCI runtime create failed: runc create failed: unable to start container process: error during container init: ';

test.for([
  [`${SANDBOX}unable to create endpoint: Cilium API client timeout exceeded`, /does not keep up/],
  [`${SANDBOX}unable to create endpoint: [PUT /endpoint/{id}][429] putEndpointIdTooManyRequests`, /does not keep up/],
  [`${SANDBOX}failed to lookup master "eth1": Link not found`, /eth1/],
  [`${SANDBOX}unable to setup DNAT: running [/usr/sbin/iptables -t nat]: exit status 2`, /hostPort/],
  [`${START}chdir to cwd ("/home/app") set in config.json failed: permission denied: unknown`, /working directory/],
  [
    `${START}error mounting "/var/lib/kubelet/pods/5a1c/volume-subpaths/a" to rootfs at "/etc/a/b": create mountpoint for /etc/a/b mount: mkdirat /r/etc/a/b: read-only file system: unknown`,
    /read-only place/,
  ],
  [
    `${MOUNT}Could not mount "fs-1:/" at "/x": mount failed: exit status 1 Output: Failed to resolve "fs-1.efs.eu-west-1.amazonaws.com" - check that your file system ID is correct, and ensure that the VPC has an EFS mount target`,
    /EFS file system/,
  ],
  [`${MOUNT}mount failed: exit status 32 Output: mount.nfs: Protocol not supported`, /NFS version/],
  [
    `${MOUNT}rbd: map failed with error exit status 6, rbd error output: RBD image feature set mismatch. rbd: map failed: (6) No such device or address`,
    /feature of the RBD/,
  ],
  [
    `${MOUNT}failed to fetch monitor list using clusterID (a): error fetching configuration for cluster ID "a": open /etc/ceph-csi-config/config.json: no such file or directory`,
    /clusterID/,
  ],
])('a fault is found inside the errors that wrap it: %s', ([message, summary]) => {
  const input = { 'cluster.json': list(pod({ status: waiting('ContainerCreating') }), event('Failed', message)) };
  expect(first(input)?.summary).toMatch(summary);
});

test("a provisioner's known failure gets its own cure", () => {
  const finding = first(
    'failed to provision volume with StorageClass "nfs": rpc error: code = Internal desc = failed to make subdirectory: mkdir /tmp/pvc-1/pvc-1: permission denied',
  );
  expect(finding).toMatchObject({ cause: 'pvc-no-volume', summary: expect.stringMatching(/may not make a directory/) });
  expect(finding?.fixes[0]?.text).toMatch(/no_root_squash/);
});

test('an expired certificate goes before the bootstrap file that the kubelet then misses', () => {
  const lines = journal(
    'kubelet',
    'E0310 12:00:00.1 12 bootstrap.go:265] part of the existing bootstrap client certificate in /etc/kubernetes/kubelet.conf is expired: 2025-03-01 10:00:00 +0000 UTC',
    'E0310 12:00:00.2 12 run.go:74] "command failed" err="failed to run Kubelet: unable to load bootstrap kubeconfig: stat /etc/kubernetes/bootstrap-kubelet.conf: no such file or directory"',
    'kubelet.service: Main process exited, code=exited, status=1/FAILURE',
  );
  expect(first(lines)?.cause).toBe('certificate-expired');
});

test('the last words of k3s go before the news that it exited', () => {
  const exit = 'k3s.service: Main process exited, code=exited, status=1/FAILURE';
  const fatal =
    'time="2025-03-10T12:00:00Z" level=fatal msg="starting kubernetes: preparing server: failed to get CA certs: Get \\"https://10.0.0.5:6443/cacerts\\": dial tcp 10.0.0.5:6443: connect: no route to host"';
  expect(first(journal('k3s', fatal, exit))?.cause).toBe('apiserver-unreachable');
  expect(first(journal('k3s', exit))?.fixes[0]?.command).toBe('systemctl enable --now k3s');
});

test.for([
  ['Failed', 'Error: failed to reserve container name "a": name "a" is reserved for "77f1"'],
  ['VolumePermissionChangeInProgress', 'Setting volume ownership for /x is taking longer than expected'],
])('a slow start does not explain the crash that follows it: %s', ([reason, message]) => {
  const events = [
    event(reason, message, { first: 900, last: 800 }),
    event('Started', 'Started container api', { type: 'Normal', last: 60 }),
  ];
  const input = { 'cluster.json': list(pod({ status: crashLoop() }), ...events), 'log.txt': logOf('panic: it broke') };
  expect(first(input)?.cause).toBe('app-crash');
});

test.for([
  ['DNSConfigForming', 'Nameserver limits were exceeded, some nameservers have been omitted'],
  ['ProbeWarning', 'Readiness probe warning: Probe terminated redirects, Response body: '],
])('%s is no failure', ([reason, message]) => {
  expect(first({ 'events.json': list(event(reason, message)) })).toBeUndefined();
});

const BIRD = 'calico/node is not ready: BIRD is not ready: ';
const NO_SOCKET = `${BIRD}Error querying BIRD: unable to connect to BIRDv4 socket: dial unix /var/run/calico/bird.ctl: connect: connection refused`;
const NO_SERVICE = 'timeout: failed to connect service ":50051" within 5s';
const probed = (...outputs: string[]) =>
  first({
    'cluster.json': list(
      pod({ status: unready(), container: { readinessProbe: { exec: { command: ['probe'] } } } }),
      ...outputs.map((output, index) =>
        event('Unhealthy', `Readiness probe failed: ${output}`, { first: 280 - index }),
      ),
    ),
  });

test.for([
  [NO_SOCKET, /BIRD, its BGP daemon, is not up/],
  ['calico/node is not ready: felix is not ready: readiness probe reporting 503', /Felix/],
  [JSON.stringify({ level: 'info', msg: NO_SERVICE }), /VPC CNI .* address daemon/],
] as const)("the probe of a network plugin's own pod says what is down: %s", ([output, says]) => {
  expect(probed(output)).toMatchObject({ cause: 'cni-not-ready', summary: expect.stringMatching(says) as string });
});

test("another program's gRPC probe on the VPC CNI's port is not the VPC CNI's", () => {
  expect(probed(NO_SERVICE).cause).not.toBe('cni-not-ready');
});

test('BIRD is up once it waits for a peer', () => {
  expect(probed(NO_SOCKET, `${BIRD}BGP not established with 10.0.0.6`).summary).not.toMatch(/BIRD/);
});
