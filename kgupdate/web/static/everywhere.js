// The keys and small comforts that every page has. No page needs them to work.

/** The front page's URL, which has a path if the store's base has one. */
export const ROOT = new URL("../", import.meta.url).href;

/** Whether a key press is a command, and not typing. */
export function isCommand(event) {
  const typing = event.target.closest("textarea, select, dialog, input:not([type=checkbox])");
  return !(typing || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented);
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("[data-submits]")) {
    event.target.form.requestSubmit();
  } else if (event.key === "/" && isCommand(event)) {
    event.preventDefault();
    document.getElementById("search").select();
  } else if (event.key.toLowerCase() === "u" && isCommand(event) && !event.repeat) {
    document.getElementById("undo")?.requestSubmit();
  }
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-back]")) {
    history.back();
  } else if (event.target.closest(".dismiss")) {
    event.preventDefault();
    event.target.closest(".notice").remove();
  }
});

if (matchMedia("(max-width: 52rem)").matches) {
  for (const details of document.querySelectorAll("[data-fold-when-narrow]")) details.open = false;
}
