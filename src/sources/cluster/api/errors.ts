/** The API server's own account of a failure. */
export interface ApiStatus {
  code?: number;
  reason?: string;
  message?: string;
  details?: { name?: string; causes?: { reason?: string; message?: string }[] };
  metadata?: { continue?: string };
}

/** A request that failed. `status` is the HTTP status, or 0 when no whole answer came, and then `code` says why. */
export class ApiError extends Error {
  override name = 'ApiError';
  readonly status: number;
  /** As Node names it: `ECONNREFUSED`, `ETIMEDOUT`, `CERT_HAS_EXPIRED`. `ENOTAPI` is an answer that is not JSON. */
  readonly code: string | undefined;
  /** Missing when something other than Kubernetes answered. */
  readonly body: ApiStatus | undefined;
  /** Seconds that the server asks a watch to wait. */
  retryAfter?: number;

  constructor(message: string, { status = 0, code, body }: { status?: number; code?: string; body?: ApiStatus }) {
    super(message);
    this.status = status;
    this.code = code;
    this.body = body;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** What a reply that is not JSON says, in a few words: an HTML page's title, or the first line. */
export function gistOf(text: string): string {
  const start = text.slice(0, 4000).trim();
  if (!start.startsWith('<')) return start.split('\n', 1)[0]?.slice(0, 200) || 'an empty reply';
  const title = /<(?:title|h1)[^<>]{0,80}>([^<]{1,200})/i.exec(start)?.[1]?.trim();
  return title ? `an HTML page titled "${title}"` : 'an HTML page';
}

export function errorOfReply(status: number, text: string): ApiError {
  try {
    const body = JSON.parse(text) as ApiStatus;
    if (typeof body.message === 'string') return new ApiError(body.message, { status, body });
  } catch {
    // A proxy's page, described below.
  }
  return new ApiError(`HTTP ${status}: ${gistOf(text)}`, { status });
}

export function errorOfTransport(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  const { message, code } = error as NodeJS.ErrnoException;
  return new ApiError(message || code || 'the request failed', { code });
}
