import { once } from '../../evidence/once.ts';
import type { Line } from '../../evidence/origin.ts';
import { plainText } from '../../logs/entry.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import { matches } from '../../text/matches.ts';

export type PullOutcome =
  | 'throttled'
  | 'other-platform'
  | 'bad-name'
  | 'never-pulled'
  /** The registry refuses in words that it uses both for a private image and for none. */
  | 'denied'
  | 'unauthorized'
  | 'not-found'
  | 'dns'
  | 'tls'
  | 'connection'
  /** Only the back-off shows, not the error. */
  | 'untold'
  | 'other';

export interface PullFailure {
  outcome: PullOutcome;
  /** Missing when only the pod's status tells of the failure. */
  line?: Line;
  image?: string;
  registry?: string;
}

/** Marks a line as being about pulling an image, so that causes of the same wording elsewhere can pass it over. */
export const PULL =
  /\bpull(?:ing)? (?:and unpack )?image|image pull|PullImage|ErrImage|ImagePull|sandbox image|InvalidImageName|default image tag|pull policy of Never|pull access denied|pull rate limit|toomanyrequests|manifest unknown|(?:matching|reading) manifest|platform in manifest|failed to resolve (?:reference|image)|pinging (?:container|docker) registry|Error response from daemon: (?:Get|Head|manifest|unauthorized)/i;
const BACK_OFF =
  /Back-off pulling|Error: (?:ErrImagePull|ImagePullBackOff)\b|^\W*(?:Reason: +)?(?:ErrImagePull|ImagePullBackOff)\W*$/i;
const FAILING = /fail|error|\bErr[A-Z]|back-?off|denied|invalid|Never|unknown|limit|no match/i;
const STATUS = /ErrImagePull|ImagePullBackOff|ErrImageNeverPull|InvalidImageName|RegistryUnavailable/;

// The first match wins.
const OUTCOMES: [PullOutcome, RegExp][] = [
  [
    'throttled',
    /toomanyrequests|Too Many Requests|rate limit|Rate exceeded|pull QPS exceeded|status(?: code)?:? 429\b/i,
  ],
  [
    'other-platform',
    /no match(?:ing manifest)? for (?:platform|linux|windows|unknown)|no image found in (?:manifest list|image index)|cannot be used on this platform/i,
  ],
  [
    'bad-name',
    /invalid reference format|InvalidImageName|couldn't parse image|must be lowercase|short.name .{0,200}(?:did not resolve|ambiguous)|short name mode is enforcing/i,
  ],
  ['never-pulled', /pull policy of Never|ErrImageNeverPull/],
  // The kubelet lists one error for each credential that it tried. One that got "not found" was let in.
  ['not-found', /code = NotFound desc = .{0,1000}: not found/],
  [
    'denied',
    /does not exist or (?:may require|no pull access)|requested access to the resource is denied|insufficient_scope|manifests\/\S{1,200} 403 Forbidden|\[manifests \S{1,200} 403 Forbidden/i,
  ],
  [
    'unauthorized',
    /unauthori[sz]ed|authentication required|no basic auth credentials|failed to authorize(?!.{0,600}(?:dial tcp|x509|timeout))|authorization (?:failed|token has expired)|\b403 \(?Forbidden|\bdenied: |": denied\b|access (?:denied|forbidden)|(?:incorrect|invalid) username|not authorized/i,
  ],
  [
    'not-found',
    /not found|Status 404|code = NotFound|manifest unknown|name unknown|was deleted or has expired|No such image|repository \S{1,200} does not exist/i,
  ],
  ['dns', /no such host|name resolution|server misbehaving|\blookup \S{1,253}(?: on |: )/],
  ['tls', /x509|tls: |HTTP response to HTTPS client/],
  [
    'connection',
    /time(?:d )?out|deadline exceeded|request canceled|connection (?:refused|reset)|no route to host|unreachable|proxyconnect|\bEOF\b|\b50[0234] [A-Z]|Service Unavailable|RegistryUnavailable|dial tcp/i,
  ],
  // Old kubelets said this of any failure to pull the sandbox's image.
  ['denied', /no credentials on this request/],
];

const IMAGE =
  /\bimage[ =:]{1,2}"([^"\s]{1,400})"|(?:reference|image tag|image name) "([^"\s]{1,400})"|(?:access denied|manifest|pull failed) for ([\w./:@-]{1,400}\w)/i;

export function registryOf(image: string): string {
  const [first = '', ...rest] = image.split('/');
  return rest.length > 0 && (/[.:]/.test(first) || first === 'localhost') ? first : 'docker.io';
}

function outcomeOf(text: string): PullOutcome | undefined {
  const image = IMAGE.exec(text)?.slice(1).find(Boolean);
  const words = image ? text.replaceAll(`"${image}"`, '') : text;
  return OUTCOMES.find(([, pattern]) => pattern.test(words))?.[0];
}

function findPullFailure({ messages, container, pod }: Symptom): PullFailure | undefined {
  const lines = messages.map((line) => ({ line, text: plainText(line.text) }));
  const ofPull = lines.filter(
    ({ text, line }) =>
      matches(PULL, text) && matches(FAILING, text) && line.reason !== 'FailedToRetrieveImagePullSecret',
  );
  const status = STATUS.exec(container?.state?.reason ?? pod?.status ?? '')?.[0];
  if (ofPull.length === 0 && !status) return undefined;
  // A pasted error may be wrapped, with its reason on the lines below.
  const wrapped = lines.filter(
    ({ line }, index) =>
      !line.reason && lines.slice(Math.max(0, index - 3), index).some((above) => ofPull.includes(above)),
  );
  const telling = [...ofPull, ...wrapped].filter(({ text }) => outcomeOf(text));
  const told =
    telling.find(({ text }) => outcomeOf(text) === 'unauthorized' && outcomeOf(telling[0]?.text ?? '') === 'denied') ??
    telling[0];
  const unexplained = ofPull.find(
    ({ text }) => /Failed to pull image "[^"]+": ./.test(text) && !BACK_OFF.test(text) && text.length > 300,
  );
  const shown = told ?? unexplained ?? ofPull[0];
  const named = [shown, ...ofPull]
    .map((item) =>
      IMAGE.exec(item?.text ?? '')
        ?.slice(1)
        .find(Boolean),
    )
    .find(Boolean);
  const image = named ?? container?.image;
  const isOther =
    unexplained !== undefined ||
    ofPull.some(({ text }) => /no space left|failed to (?:extract|register) layer/.test(text));
  const outcome = outcomeOf(told?.text ?? status ?? '') ?? (isOther ? 'other' : 'untold');
  return { outcome, line: shown?.line, image, registry: image && registryOf(image) };
}

const cache = new WeakMap<Symptom, PullFailure | undefined>();

export function pullFailureOf(symptom: Symptom): PullFailure | undefined {
  return once(cache, symptom, () => findPullFailure(symptom));
}
