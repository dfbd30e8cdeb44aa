// Talking to galley. src/dashboard/session.cpp has the other end.

/** galley answered, and said no. */
class Refusal extends Error {
  constructor(status, { message, help }) {
    super(message);
    this.status = status;
    this.help = help;
  }
}

export const address = (route, parameters = {}) => `/api/${route}?${new URLSearchParams(parameters)}`;

async function answerOf(response) {
  const body = await response.json();
  if (!response.ok) throw new Refusal(response.status, body);
  return body;
}

export const get = async (route, parameters, options) => answerOf(await fetch(address(route, parameters), options));

export const post = async (route, parameters, token) =>
  answerOf(await fetch(address(route, parameters), { method: "POST", headers: { "X-Galley-Token": token } }));

/** Whether `error` only means that galley is away or starting, which the status shows. */
export const isOutage = (error) => (error instanceof Refusal ? error.status === 503 : error instanceof TypeError && /fetch|network|load failed/i.test(error.message));

/** Gives a function that runs `work` now, or once more after the run in hand. So requests never pile up. */
export function oneAtATime(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      try {
        await work();
      } catch (error) {
        if (!isOutage(error)) reportError(error);
      }
    }
    isRunning = false;
  };
}
