// Every page says so when the referee that served it has stopped, is held up, or was started again with another token.

const ASK_MS = 3000;
const PATIENCE_MS = 8000;
const TROUBLES = { 403: "restarted", 503: "held-up" };
let asking = false;

async function check() {
  if (document.hidden || asking) return;
  asking = true;
  const trouble = await fetch("/alive", { signal: AbortSignal.timeout(PATIENCE_MS) }).then(
    ({ status }) => TROUBLES[status],
    ({ name }) => (name === "TypeError" ? "stopped" : "held-up"),
  );
  asking = false;
  for (const line of document.getElementById("connection").children) line.hidden = line.id !== trouble;
}

setInterval(check, ASK_MS);
document.addEventListener("visibilitychange", check);
