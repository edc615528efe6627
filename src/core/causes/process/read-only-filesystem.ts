import type { Cause } from '../shared/cause.ts';
import { nodeCheck } from '../shared/checks.ts';
import { seen, supports, unknown } from '../shared/clue.ts';
import { RAN, sightText } from '../shared/sighting.ts';
import { fromSighting, whoFails } from '../shared/text-cause.ts';
import page from './read-only-filesystem.md';
import { mountOf, pathIn } from './support/paths.ts';

const READ_ONLY = /read-only file ?system|\bEROFS\b|ReadOnlyFilesystem/i;
const NO_TEMPORARY = /No usable temporary directory|could not find a temporary directory|Unable to create tempDir/i;
const EITHER = new RegExp(`${READ_ONLY.source}|${NO_TEMPORARY.source}`, 'i');
/** The node's own writes, and the remark that nginx's entry point makes before it carries on. */
const NOT_ITS_WRITE = /MountVolume|\bpull|sandbox|file ?system\?\)/i;
const ALWAYS_READ_ONLY = new Set(['configMap', 'secret', 'projected', 'downwardAPI']);

export const readOnlyFilesystem: Cause = {
  id: 'read-only-filesystem',
  page,
  explains: [...RAN, 'not-starting'],
  assess(symptom, evidence) {
    const sighting = sightText(symptom, evidence, EITHER, NOT_ITS_WRITE);
    if (!sighting) return undefined;
    const { container, node } = symptom;
    const path = NO_TEMPORARY.test(sighting.entry.text) ? '/tmp' : pathIn(sighting.entry.text, READ_ONLY);
    const { mount, volume } = mountOf(symptom, path) ?? {};
    const isConfig = ALWAYS_READ_ONLY.has(volume?.type ?? '');
    const isRootLocked = !mount && container?.securityContext?.readOnlyRootFilesystem;
    const reason = mount
      ? (mount.readOnly || isConfig) &&
        `${mount.path} is the volume ${mount.volume}, ${isConfig ? `and a ${volume?.type} volume is always` : 'mounted'} read-only`
      : isRootLocked && 'It has readOnlyRootFilesystem: true, and no volume at that path';
    const isDiskFault = mount !== undefined && !reason;
    const text = isDiskFault
      ? 'The volume is mounted for writing, so the kernel has probably made it read-only after an I/O error. Repair the storage, then replace the pod.'
      : isConfig
        ? 'Copy the files into an emptyDir in an init container, and mount that in their place.'
        : mount
          ? 'Remove readOnly from the mount, or write elsewhere.'
          : `Mount an emptyDir at the directory that it writes to${path ? ` (for ${path})` : ''}.`;
    const kernelLog = nodeCheck(
      node,
      "journalctl -k --grep 'read-only|I/O error'",
      'whether the kernel remounted the volume',
    );
    return fromSighting(symptom, evidence, sighting, {
      summary: `${whoFails(symptom, evidence)} writes to ${path ?? 'a path'}, which is on a read-only filesystem`,
      isProof: READ_ONLY.test(sighting.entry.text) && sighting.bearing === 'fatal',
      prior: 0.5,
      clues: [
        supports(reason && container && seen(reason, container, mount ? 'mounts' : 'securityContext')),
        supports(isDiskFault && unknown(kernelLog)),
      ],
      fixes: [{ text, risk: 'disruptive' }],
    });
  },
};
