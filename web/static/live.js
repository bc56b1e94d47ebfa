// Keeps #live in step with the form #ask and with the address. The server renders and escapes all that is shown.

const TYPING_MS = { TEXTAREA: 250, INPUT: 80 };
const POLL_MS = 1000;

const form = document.getElementById("ask");
const text = document.getElementById("q");
const region = () => document.getElementById("live");
let running, timer;

export function installLiveRegion() {
  if (!region()) return;
  pollIfAsked();
  document.addEventListener("click", followLink);
  if (!form) return;
  addEventListener("popstate", () => show(location.href, { restoreForm: true }));
  form.addEventListener("input", ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(() => show(formAddress(), { history: "replaceState" }), TYPING_MS[target.tagName] ?? 0);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    show(formAddress(), { history: "replaceState" });
  });
}

export async function show(address, options = {}) {
  clearTimeout(timer);
  running?.abort(); // A slow answer must never replace a newer one.
  const { signal } = (running = new AbortController());
  if (!options.quietly) region().setAttribute("aria-busy", "true");
  let response, page;
  try {
    response = await fetch(address, { signal, headers: { Accept: "text/html" } });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    if (!signal.aborted) fail("The server cannot be reached.", address, options);
    return;
  }
  if (signal.aborted) return;
  if (response.status === 401 || (response.ok && region().dataset.poll === "reload")) return location.reload();
  const fresh = page.getElementById("live");
  if (!fresh) {
    const cause = response.status === 414 ? "That text is too long." : `The server answered ${response.status}.`;
    return fail(cause, address, options);
  }
  if (options.history) history[options.history](null, "", address);
  if (options.restoreForm) restoreForm(page);
  swap(fresh);
}

function formAddress() {
  const filled = [...new FormData(form)].filter(([, value]) => value.trim());
  return `${form.getAttribute("action")}${filled.length ? "?" : ""}${new URLSearchParams(filled)}`;
}

function followLink(event) {
  const link = event.target.closest("a[data-live]");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  const address = new URL(link.href);
  if (text.value.trim()) address.searchParams.set("q", text.value.trim()); // It may be newer than the link.
  show(address, { history: "pushState" });
}

function restoreForm(page) {
  for (const saved of page.querySelectorAll("#ask [name]")) {
    Object.assign(form.querySelector(`[name="${saved.name}"]`), { value: saved.value, checked: saved.checked });
  }
}

// The focus stays at its place in the list, so that one can pick or dismiss several in a row.
function swap(fresh) {
  const old = region();
  const hadFocus = old.contains(document.activeElement);
  const place = [...old.querySelectorAll("[data-item]")].indexOf(document.activeElement.closest("[data-item]"));
  old.replaceWith(fresh);
  if (hadFocus) {
    const items = fresh.querySelectorAll("[data-item]");
    const target = items[Math.max(0, Math.min(place, items.length - 1))] ?? fresh;
    target.querySelector("a, button")?.focus({ preventScroll: true });
  }
  const announcer = document.getElementById("announcer");
  const news = fresh.querySelector("[data-announce]")?.textContent ?? "";
  if (announcer.textContent !== news) announcer.textContent = news;
  pollIfAsked();
}

function fail(message, address, options) {
  region().removeAttribute("aria-busy");
  region().querySelector("[data-failure]")?.remove();
  const note = Object.assign(document.createElement("p"), { className: "note bad", role: "alert" });
  const retry = Object.assign(document.createElement("button"), { textContent: "Try again" });
  retry.addEventListener("click", () => show(address, options));
  note.dataset.failure = "";
  note.append(`${message} `, retry);
  region().prepend(note);
  pollIfAsked();
}

function pollIfAsked() {
  if ("poll" in region().dataset) timer = setTimeout(() => show(location.href, { quietly: true }), POLL_MS);
}
