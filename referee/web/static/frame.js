// Every page says so when the referee that served it has stopped, or has been started again with another token.

const ASK_MS = 3000;

async function check() {
  if (!document.hidden) {
    const answer = await fetch("/alive").catch(() => null);
    document.getElementById("stopped").hidden = answer !== null;
    document.getElementById("restarted").hidden = answer?.status !== 403;
  }
}

setInterval(check, ASK_MS);
document.addEventListener("visibilitychange", check);
