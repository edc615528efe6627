import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expectFindings, ROOT, run } from '../measure.js';
import { FAILING } from '../objects.js';

const LAB = join(ROOT, 'lab/lab');
const NAME = '`podcause -A` on 5,000 pods in a real API server, five failing';

// The lab has a process namespace of its own, so this finds only its controller manager.
const PAUSE_CONTROLLERS = 'kill -STOP "$(pidof -s kube-controller-manager)"';

export async function* lab(scratch) {
  if (process.getuid?.() !== 0 || !existsSync('/sys/fs/cgroup/memory')) {
    return yield { name: NAME, skipped: 'the lab needs Linux, root and cgroup v1' };
  }
  const env = { LAB_DIR: join(scratch, 'lab') };
  const control = async (...args) => {
    const { code, errors, stdout } = await run([LAB, ...args], env);
    if (code !== 0) throw new Error(`lab ${args[0]} failed (has "lab/lab install" been run?):\n${errors}`);
    return stdout;
  };
  const down = () => spawnSync(LAB, ['down'], { env: { ...process.env, ...env } });
  process.prependListener('exit', down);
  await control('up');
  await control('exec', 'sh', '-c', PAUSE_CONTROLLERS);
  await control('exec', process.execPath, join(ROOT, 'bench/fill-lab.js'), '5000');
  const times = await control('exec', process.execPath, join(ROOT, 'bench/time-in-lab.js'));
  const [all, listed, named, described] = JSON.parse(times);
  process.off('exit', down);
  down();
  expectFindings(all, FAILING, FAILING);
  expectFindings(named, 1, 1);
  yield { name: NAME, work: all, beside: listed, besideName: '`kubectl get pods -A`', ratio: 0.45, megabytes: 170 };
  yield {
    name: '`podcause deployment/NAME -n NS` in that cluster',
    work: named,
    beside: described,
    besideName: '`kubectl describe` of it and its pods',
    ratio: 2,
  };
}
