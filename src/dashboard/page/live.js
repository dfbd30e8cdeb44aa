// Follows galley by polling. A stream would hold one of the six connections that all of a browser's tabs share.

import { get, oneAtATime } from "./api.js";
import { setKindLooks } from "./icons.js";

const PAUSE_MS = { indexing: 0, shown: 250, hidden: 2000, away: 1000 };
const PATIENCE_MS = 15000;

// Lists are fetched again no more often than this while a batch changes them all the time.
const BUSY_REFRESH_MS = 1000;

/** The last answer. `session` is null while galley scans, and `isAway` is set while it does not answer. */
export const live = { session: null, isAway: false };

const pollListeners = [];
const changeListeners = [];

export const onPoll = (listener) => pollListeners.push(listener);

/** `listener` hears when any asset or diagnostic may have changed. */
export const onChange = (listener) => changeListeners.push(listener);

let announced = { version: "", at: 0 };
let timer;

function announceChanges() {
  const version = live.isAway || live.session === null ? "" : `${live.token} ${live.session} ${live.revision}`;
  const isBusy = live.backlog > 0 || live.batch?.total > 20;
  if (version === announced.version || (version && isBusy && Date.now() - announced.at < BUSY_REFRESH_MS)) return;
  announced = { version, at: version ? Date.now() : 0 };
  if (version) changeListeners.forEach((listener) => listener());
}

function pause() {
  if (document.hidden) return PAUSE_MS.hidden;
  if (live.isAway) return PAUSE_MS.away;
  return live.backlog > 0 && live.session !== null && !live.batch ? PAUSE_MS.indexing : PAUSE_MS.shown;
}

export const poll = oneAtATime(async () => {
  clearTimeout(timer);
  const state = await get("state", {}, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  // Another version of galley has another page.
  if (state && live.page && state.page !== live.page) return location.reload();
  Object.assign(live, state, { isAway: !state });
  setKindLooks(state?.looks);
  timer = setTimeout(poll, pause());
  pollListeners.forEach((listener) => listener());
  announceChanges();
});

document.addEventListener("visibilitychange", poll);
