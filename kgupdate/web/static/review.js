// Review by keyboard. The page's own forms are sent in the background, one at a time, and the server's next page
// takes this one's place once all are answered. A decided card goes at once, so nobody waits for the store.
import { isCommand, ROOT } from "./everywhere.js";

const UNDO = `${ROOT}undo`;
const byId = (id) => document.getElementById(id);
const cases = () => [...document.querySelectorAll(".case:not([hidden])")];
const box = (card) => card.querySelector("[name=fact][type=checkbox]");
const selected = () => cases().filter((card) => box(card).checked);
const current = () => cases().find((card) => card.matches(".current"));
const dialog = byId("correction");

const undoable = byId("undo") ? [new FormData(byId("undo"))] : [];
let requests = Promise.resolve();
let unanswered = 0;
let nextPage = null;
let correcting = [];

function moveTo(card) {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
}

function step(by) {
  moveTo(cases()[cases().indexOf(current()) + by]);
}

function showSelection() {
  const count = selected().length;
  byId("selected").textContent = count ? `${count} selected` : "Select all";
  byId("all").checked = count > 0 && count === cases().length;
  byId("all").indeterminate = count > 0 && count < cases().length;
}

function hide(cards) {
  const all = cases();
  const at = Math.max(all.indexOf(current()), 0);
  for (const card of cards) card.hidden = true;
  moveTo([...all.slice(at), ...all.slice(0, at).reverse()].find((card) => !card.hidden));
  showSelection();
}

/** Put the server's latest page in place, keeping the selection and the cursor. */
function refresh({ toRestored = false } = {}) {
  if (!nextPage || unanswered || dialog.open) return;
  const [before, checked, at] = [cases(), selected(), current()];
  const focusIsElsewhere = document.activeElement.matches("input:not([type=checkbox])");
  for (const id of ["queue", "kinds", "sections"]) byId(id).replaceChildren(...nextPage.getElementById(id).childNodes);
  nextPage = null;
  for (const card of checked) if (byId(card.id)) box(byId(card.id)).checked = true;
  const restored = toRestored && cases().find((card) => !before.some((old) => old.id === card.id));
  const following = before.slice(Math.max(before.indexOf(at), 0)).map((card) => byId(card.id)).find(Boolean);
  if (!focusIsElsewhere) moveTo(restored || following || cases()[0] || byId("queue").firstElementChild);
  showSelection();
}

function showFailure(message) {
  const text = message[0].toUpperCase() + message.slice(1);
  if (dialog.open) {
    dialog.querySelector(".failure").textContent = text;
  } else {
    byId("notices").replaceChildren(Object.assign(document.createElement("p"), { className: "notice failed", textContent: text }));
  }
}

/** Whether the server took it. */
async function post(action, fields) {
  try {
    const response = await fetch(action, { method: "POST", body: new URLSearchParams(fields) });
    if (!response.ok) throw new Error((await response.json().catch(() => ({}))).detail ?? response.statusText);
    nextPage = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch (error) {
    showFailure(`Not saved: ${error instanceof TypeError ? "the server can't be reached" : error.message}`);
    return false;
  }
  // The next key may come before anyone has read that another reviewer was overruled.
  const warnings = action === UNDO ? [] : [...document.querySelectorAll(".notice:has(.warning)")];
  for (const warning of warnings) warning.querySelector("form")?.remove();
  byId("notices").replaceChildren(...warnings, ...nextPage.getElementById("notices").childNodes);
  if (byId("undo")) undoable.push(new FormData(byId("undo")));
  return true;
}

/** `work` resolves to whether later work may go on: what was typed ahead of a failure must not bury its message. */
function inTurn(work, options) {
  unanswered += 1;
  byId("queue").ariaBusy = "true";
  requests = requests.then(async (wentWell = true) => {
    const goOn = await work(wentWell);
    unanswered -= 1;
    byId("queue").ariaBusy = String(unanswered > 0);
    refresh(options);
    return goOn || unanswered === 0;
  });
}

function decide(form, submitter, cards) {
  const fields = new FormData(form, submitter);
  hide(cards);
  inTurn(async (wentWell) => {
    if (wentWell && (await post(form.action, fields))) return true;
    for (const card of cards) card.hidden = false;
    if (wentWell) moveTo(cards[0]);
    showSelection();
    return false;
  });
}

function undo() {
  inTurn((wentWell) => wentWell && (!undoable.length || post(UNDO, undoable.pop())), { toRestored: true });
}

function askForCorrection(cards) {
  if (!cards.length) return;
  correcting = cards;
  const shown = cards.length === 1 ? [cards[0].querySelector(".statement"), cards[0].querySelector("blockquote")] : [];
  const copies = shown.filter(Boolean).map((part) => part.cloneNode(true));
  byId("corrected").replaceChildren(...(copies.length ? copies : [`${cards.length} facts`]));
  dialog.querySelector("form").reset();
  dialog.querySelector(".failure").textContent = "";
  dialog.showModal();
  dialog.querySelector("[name=value]").focus();
}

function correct(form) {
  const [fields, cards] = [new FormData(form), correcting];
  for (const card of cards) fields.append("fact", box(card).value);
  inTurn(async () => {
    const saved = await post(form.action, fields);
    if (saved) {
      dialog.close();
      hide(cards);
    }
    return saved;
  });
}

const press = (selector) => (selected().length ? byId("many") : current())?.querySelector(selector)?.click();
const moves = { j: 1, arrowdown: 1, k: -1, arrowup: -1 };
const commands = {
  a: () => press("[value=accept]"),
  r: () => press("[value=reject]"),
  c: () => press("[data-correct]"),
  x: () => current() && box(current()).click(),
  "*": () => byId("all").click(),
  u: undo,
  o: () => current()?.querySelector(".why").click(),
};
for (const digit of "123456789") commands[digit] = () => current()?.querySelector(`[aria-keyshortcuts="${digit}"]`)?.click();

// In the capturing phase, so that it comes before the keys of every page.
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!isCommand(event) || !(key in moves || key in commands)) return;
  event.preventDefault();
  if (key in moves) step(moves[key]);
  else if (!event.repeat) commands[key](); // a key that is held down must not accept what nobody has read
}, true);

document.addEventListener("submit", (event) => {
  const form = event.target;
  const card = form.closest(".case");
  if (card) decide(form, event.submitter, [card]);
  else if (form.id === "many") decide(form, event.submitter, selected());
  else if (form.id === "undo") undo();
  else if (dialog.contains(form)) correct(form);
  else return;
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-correct]")) {
    event.preventDefault();
    const card = event.target.closest(".case");
    askForCorrection(card ? [card] : selected());
  } else if (event.target.closest("[data-close]")) {
    dialog.close();
  }
});

document.addEventListener("change", (event) => {
  if (event.target.id === "all") for (const card of cases()) box(card).checked = event.target.checked;
  showSelection();
});

document.addEventListener("focusin", (event) => {
  const card = event.target.closest(".case");
  if (card) for (const other of document.querySelectorAll(".case")) other.classList.toggle("current", other === card);
});

dialog.addEventListener("close", () => refresh());
addEventListener("beforeunload", (event) => unanswered && event.preventDefault());
cases()[0]?.focus({ preventScroll: true });
showSelection();
