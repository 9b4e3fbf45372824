// Run the query at the endpoint, and show its answer as a table. Without this, the browser shows the raw answer.
import { ROOT } from "./everywhere.js";

const ROWS_SHOWN = 500;
const form = document.getElementById("query");
const outcome = document.getElementById("outcome");
const results = document.getElementById("results");

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function shown(term) {
  if (term?.type !== "uri") return term?.type === "triple" ? JSON.stringify(term.value) : (term?.value ?? "");
  const { base } = form.dataset;
  if (!term.value.startsWith(base)) return element("span", { title: term.value }, term.value.replace("https://w3id.org/kgupdate/ontology#", "kg:"));
  const path = term.value.slice(base.length);
  return element("a", { href: ROOT + path, title: term.value }, path);
}

function table({ head, results: { bindings } }) {
  const header = element("tr", {}, ...head.vars.map((name) => element("th", { scope: "col" }, name)));
  const row = (solution) => element("tr", {}, ...head.vars.map((name) => element("td", {}, shown(solution[name]))));
  const body = element("tbody", {}, ...bindings.slice(0, ROWS_SHOWN).map(row));
  return element("div", { className: "card table", tabIndex: 0 }, element("table", {}, element("thead", {}, header), body));
}

/** What to say of the answer, and what to show. */
async function read(response) {
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const answer = await (isJson ? response.json() : response.text());
  if (!response.ok) throw new Error(answer.detail ?? answer);
  if (!isJson) return ["Triples", element("pre", { className: "card" }, answer.slice(0, 200_000))];
  if ("boolean" in answer) return [answer.boolean ? "Yes" : "No"];
  const count = answer.results.bindings.length;
  const said = `${count.toLocaleString("en")} ${count === 1 ? "row" : "rows"}${count > ROWS_SHOWN ? ` (the first ${ROWS_SHOWN} are shown)` : ""}`;
  return count ? [said, table(answer)] : [said];
}

let running;
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  running?.abort();
  running = new AbortController();
  const [started, body] = [performance.now(), new URLSearchParams(new FormData(form))];
  const headers = { Accept: "application/sparql-results+json, text/turtle" };
  Object.assign(outcome, { className: "muted", textContent: "Running…" });
  results.replaceChildren();
  try {
    const [said, ...parts] = await read(await fetch(form.action, { method: "POST", body, headers, signal: running.signal }));
    outcome.textContent = `${said}, in ${Math.round(performance.now() - started)} ms`;
    results.replaceChildren(...parts);
  } catch (error) {
    if (error.name !== "AbortError") Object.assign(outcome, { className: "failure", textContent: error.message });
  }
});
