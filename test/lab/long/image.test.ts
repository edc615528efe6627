import { expect, it } from 'vitest';
import { ROOT, until, useLab } from '../support/lab.ts';
import { InstalledWatcher } from '../support/watcher.ts';

const REGISTRY =
  '{version: 0.1, storage: {filesystem: {rootdirectory: /var/lib/registry}}, http: {addr: "127.0.0.1:5000"}}';
const IMAGE = 'localhost:5000/podcause';

useLab('image', (lab) => {
  const watcher = new InstalledWatcher(lab);
  const install = (...values: string[]) => watcher.upgrade(`image.repository=${IMAGE}`, 'image.tag=1', ...values);
  const user = () => lab.sh('ps -o uid:12=,gid:12= -p "$(pgrep -nf \'^node /app/cli.js watch\')" | xargs');

  it('is built from the Dockerfile and pushed', async () => {
    // The lab has no way out, so this machine's Node.js on busybox stands in for the base image.
    await lab.control('image', 'base', process.execPath);
    await lab.sh('cat >/run/registry.yml', { input: REGISTRY });
    await lab.script('daemon registry docker-registry serve /run/registry.yml');
    await lab.sh(`export TMPDIR=/var/lib; cd /var/lib
      ctr -n k8s.io images export base.tar lab.invalid/base:1
      base=$(buildah pull -q docker-archive:base.tar)
      buildah build -q --isolation chroot --pull-never --from "$base" -f '${ROOT}/deploy/Dockerfile' -t ${IMAGE}:1 '${ROOT}/dist'
      buildah push -q --tls-verify=false --compression-format gzip ${IMAGE}:1`);
    expect(await lab.sh('curl -s 127.0.0.1:5000/v2/podcause/tags/list')).toContain('"tags":["1"]');
  });

  it("is pulled by the kubelet, and runs as the image's user under the restricted policy", async () => {
    await lab.sh(`kubectl create namespace podcause
      kubectl label namespace podcause pod-security.kubernetes.io/enforce=restricted`);
    await install();
    expect(await lab.kubectl('get', 'events', '-n', 'podcause')).toContain(`Successfully pulled image "${IMAGE}:1"`);
    expect(await user()).toBe('65532 65532\n');
  });

  it('finds a fault as a user that the image has never heard of, as OpenShift assigns them', async () => {
    await install(
      'podSecurityContext.runAsUser=1000680000',
      'podSecurityContext.fsGroup=1000680000',
      'config.version=1',
    );
    await until('the old pod to go', async () => (await lab.get('pods', '-n', 'podcause')).items.length === 1);
    expect(await user()).toBe('1000680000 0\n');
    await lab.script(`source '${ROOT}/lab/scenarios/oom-killed'; build; limit 32Mi`, { NS: 'shop' });
    expect((await watcher.awaitChange('opened', 'search')).finding.cause).toBe('oom-killed');
  });
});
