import { describe, expect, it } from 'vitest';
import { ROOT, until, useLab } from '../support/lab.ts';
import { TESTED } from '../support/paths.ts';

const UNKILLED = `'del(.containers[0].livenessProbe)'`;
const SLOW = String.raw`mkdir /www/cgi-bin; printf '#!/bin/sh\nsleep 3; printf "Content-Type: text/plain\\n\\n"\n' >/www/cgi-bin/ready
chmod +x /www/cgi-bin/ready; serve 8080`;

/** Each makes a probe time out, in the same words. */
const TIMEOUTS = {
  'pod-network-stale': `source '${ROOT}/lab/scenarios/stale-network-after-reboot'
    web_server app 8080 ${UNKILLED}; await_ready; break_network`,
  'app-hung': `source '${ROOT}/lab/scenarios/app-hung'; build; deploy app 8080 ${UNKILLED}`,
  'probe-timeout-too-tight': `image slow <<'END'\n${SLOW}\nEND
    deploy slow 8080 '.containers[0] |= (del(.livenessProbe) | .readinessProbe.httpGet.path = "/cgi-bin/ready")'`,
};

useLab('connection tests', (lab) => {
  describe('a probe that times out', () => {
    it.for(Object.entries(TIMEOUTS))('is proved to be %s', async ([cause, script]) => {
      await lab.script(script, { NS: cause, APP: 'app', PORT: '8080' });
      await until('a finding', async () => (await lab.report('-n', cause)).findings.length > 0, 180, 5000);
      expect((await lab.report('-n', cause)).findings[0].confidence).not.toBe('confirmed');
      for (const access of [TESTED, ['--local-node', '--test-connections']]) {
        expect((await lab.report('-n', cause, ...access)).findings).toMatchObject([{ cause, confidence: 'confirmed' }]);
      }
    });
  });
});
