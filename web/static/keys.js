// The keyboard: / to type, the arrows to move through a list, and each item's own letters.

const text = document.getElementById("q");

export function installKeys() {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.target.closest("dialog")) return;
    const act = event.target === text ? inText : inPage;
    if (act(event)) event.preventDefault();
  });
}

function inText({ key, shiftKey }) {
  if (key === "Enter" && !shiftKey) {
    text.form.requestSubmit();
    return true;
  }
  const atEnd = text.tagName === "INPUT" || text.selectionStart === text.value.length;
  return key === "ArrowDown" && atEnd && focusItem(0);
}

function inPage({ key, target }) {
  if (target.matches("input, textarea, select")) return false;
  if (key === "/") return focusText();
  const item = target.closest("[data-item]");
  if (!item) return false;
  const place = items().indexOf(item);
  if (key === "ArrowDown") return focusItem(place + 1);
  if (key === "ArrowUp") return focusItem(place - 1) || (text && focusText());
  const action = [...item.querySelectorAll("[data-key]")].find((link) => link.dataset.key === key.toLowerCase());
  action?.click();
  return Boolean(action);
}

const items = () => [...document.querySelectorAll("[data-item]")];

function focusItem(place) {
  const item = items()[place];
  item?.querySelector("a").focus({ preventScroll: true });
  item?.scrollIntoView({ block: "nearest" });
  return Boolean(item);
}

function focusText() {
  if (text) text.focus();
  else location.assign(document.querySelector('nav a[href$="/search"]').href);
  return true;
}
