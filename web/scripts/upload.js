// The upload form, which comes and goes as its contest opens and closes.

const findForm = () => /** @type {?HTMLFormElement} */ (document.getElementById("upload-form"));
/** @param {string} name */
const field = (name) => /** @type {?HTMLInputElement} */ (findForm()?.elements.namedItem(name) ?? null);
const ownNames = () => [...document.querySelectorAll("#own-bots option")].map((it) => it.getAttribute("value") ?? "");

/** Whether the visitor has typed the name, or come by a link that gives it, since the last upload. */
let chosen = Boolean(field("name")?.value);
/** The name that the chosen file's gives. */
let suggested = "";
/** @type {Map<string, string>} the bot that each such name's file went to */
const sentAs = new Map();
/** An upload has been sent, and its verdict has not come. */
let awaited = false;

/** Fills in the name that the server would give the file. If it cannot be asked, it names the upload all the same. */
async function suggestName() {
  const [name, file] = [field("name"), field("file")?.files?.[0]];
  if (!name || !file) return;
  const only = findForm()?.hasAttribute("data-several") ? undefined : ownNames()[0];
  chosen &&= name.value !== "";
  suggested = "";
  if (!chosen) name.value = only ?? "";
  if (only) return;
  const answer = await fetch(`/bot-name?${new URLSearchParams({ file: file.name })}`)
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  if (field("file")?.files?.[0] !== file) return;
  suggested = answer;
  if (!chosen) name.value = sentAs.get(answer) ?? answer;
  sayWhatItMakes();
}

function sayWhatItMakes() {
  const [line, name] = [document.getElementById("upload-makes"), field("name")?.value.trim().toLowerCase()];
  if (!line) return;
  const known = ownNames().some((own) => own.toLowerCase() === name);
  const text = name && field("file")?.value ? line.dataset[known ? "version" : "bot"] : "";
  if (line.textContent !== text) line.textContent = text ?? "";
}

/** Brings the answer into view. The source stays chosen for another try, unless the upload passed. */
function followVerdict() {
  if (!awaited) return;
  const refusal = document.querySelector("#upload-answer .notice, .hand-in .notice");
  if (!refusal && document.querySelector(".hand-in")) return;
  awaited = false;
  refusal?.scrollIntoView({ block: "nearest" });
  const source = field("source");
  if (source && !refusal) source.value = "";
}

function noteSent() {
  const [name, file] = [field("name"), field("file")];
  if (!name || !file) return;
  if (suggested) sentAs.set(suggested, name.value);
  // Refused on the spot, it may only need another name. Otherwise it will be rebuilt, and must be chosen again.
  if (!document.querySelector("#upload-answer .notice")) [file.value, chosen] = ["", false];
  awaited = true;
  document.querySelector(".hand-in")?.scrollIntoView({ block: "nearest" });
  followVerdict();
  sayWhatItMakes();
}

/** Lets a file be dropped anywhere on the page: a near miss would otherwise make the browser leave for the file. */
function acceptDrops() {
  /** @param {DragEvent} event */
  const wanted = ({ dataTransfer, target }) =>
    findForm() &&
    dataTransfer?.types.includes("Files") &&
    (target === field("file") || !(target instanceof HTMLInputElement && target.files));
  addEventListener("dragover", (event) => {
    if (!wanted(event)) return;
    event.preventDefault();
    findForm()?.classList.add("dragging");
  });
  addEventListener("dragleave", () => findForm()?.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    findForm()?.classList.remove("dragging");
    const [input, files] = [field("file"), [...(event.dataTransfer?.files ?? [])]];
    if (!input || !wanted(event) || files.length === 0) return;
    event.preventDefault();
    const dropped = new DataTransfer();
    dropped.items.add(files.find((file) => file.name.endsWith(".wasm")) ?? files[0]);
    input.files = dropped.files;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    findForm()?.scrollIntoView({ block: "nearest" });
  });
}

export function enhanceUpload() {
  document.addEventListener("input", ({ target }) => {
    if (target === field("name")) chosen = true;
    if (target === field("file")) suggestName();
    sayWhatItMakes();
  });
  document.addEventListener("sent", ({ target }) => target === findForm() && noteSent());
  document.addEventListener("updated", followVerdict);
  acceptDrops();
}
