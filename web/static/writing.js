// The dialogs that change something. They call the API with the admin key, which only this tab remembers.

import { show } from "./live.js";

const KEY = "apiloom-admin-key";

const WRITES = {
  system: {
    body(fields) {
      const plan = new FormData(document.getElementById("ask"));
      return {
        name: fields.get("name"),
        owner: fields.get("owner"),
        description: plan.get("q").trim(),
        services: plan.getAll("with"),
        categories: plan.getAll("category"),
        created: new Date().toISOString().slice(0, 10),
      };
    },
    // The space keeps an id such as ".." from being read as a step in the path.
    done: (form, { id }) => location.assign(`${form.dataset.then}/${encodeURIComponent(id.replace(/^\.\.?$/, "$& "))}`),
  },
  training: { body: () => ({}), done: () => show(location.href) },
};

export function installWriting() {
  document.addEventListener("click", ({ target }) => {
    const opener = target.closest("[data-opens]");
    if (opener) open(document.getElementById(opener.dataset.opens));
    if (target.closest("[data-closes]")) target.closest("dialog").close();
  });
  for (const form of document.querySelectorAll("form[data-write]")) form.addEventListener("submit", submit);
  document.querySelector("[data-sign-out]")?.addEventListener("submit", () => sessionStorage.removeItem(KEY));
}

function open(dialog) {
  const known = sessionStorage.getItem(KEY);
  dialog.querySelector("[name=key]").value = known ?? "";
  dialog.querySelector("[data-key-field]").hidden = Boolean(known);
  dialog.querySelector("[data-problem]").hidden = true;
  dialog.showModal();
}

async function submit(event) {
  event.preventDefault();
  const form = event.target;
  const write = WRITES[form.dataset.write];
  const fields = new FormData(form);
  const button = form.querySelector("button.primary");
  button.disabled = true;
  try {
    const response = await fetch(form.getAttribute("action"), {
      method: "POST",
      headers: { Authorization: `Bearer ${fields.get("key").trim()}`, "Content-Type": "application/json" },
      body: JSON.stringify(write.body(fields)),
    });
    const answer = await response.json();
    if (response.status === 401 || response.status === 403) return askForKeyAgain(form);
    if (!response.ok) return complain(form, answer.error.message);
    sessionStorage.setItem(KEY, fields.get("key"));
    form.closest("dialog").close();
    write.done(form, answer);
  } catch {
    complain(form, "The server cannot be reached. Try again.");
  } finally {
    button.disabled = false;
  }
}

function askForKeyAgain(form) {
  sessionStorage.removeItem(KEY);
  form.querySelector("[data-key-field]").hidden = false;
  form.querySelector("[name=key]").select();
  complain(form, "That is not the admin key.");
}

function complain(form, message) {
  Object.assign(form.querySelector("[data-problem]"), { textContent: message, hidden: false });
}
