// The upload form, which comes and goes as its contest opens and closes.

import { droppedFiles, folderFiles, largestPast } from "./chosen-files.js";

/** How many of the chosen files are named. */
const LISTED = 12;

const findForm = () => /** @type {?HTMLFormElement} */ (document.getElementById("upload-form"));
/** @param {string} name */
const field = (name) => /** @type {?HTMLInputElement} */ (findForm()?.elements.namedItem(name) ?? null);
const chosenFiles = () => [...(field("file")?.files ?? [])];
const ownNames = () => [...document.querySelectorAll("#own-bots option")].map((it) => it.getAttribute("value") ?? "");

/** Whether the visitor has typed the name, or come by a link that gives it, since the last upload that passed. */
let chosen = Boolean(field("name")?.value);
/** The name that the chosen file's gives. */
let suggested = "";
/** @type {Map<string, string>} the bot that each such name's file went to */
const sentAs = new Map();
/** @type {string | undefined} the name under which an upload was sent, until its verdict comes */
let awaited;

/** Fills in the name that the server would give the file. If it cannot be asked, it names the upload all the same. */
async function suggestName() {
  const [name, [file, ...more]] = [field("name"), chosenFiles()];
  if (!name || !file) return;
  const only = findForm()?.hasAttribute("data-several") ? undefined : ownNames()[0];
  chosen &&= name.value !== "";
  suggested = "";
  if (!chosen) name.value = only ?? "";
  const [top, inside] = file.name.split("/");
  const inOneFolder = inside && more.every((other) => other.name.startsWith(`${top}/`));
  // Loose files are named after the one in which the bot starts, which only the server can tell.
  if (only || (more.length > 0 && !inOneFolder)) return;
  const answer = await fetch(`/bot-name?${new URLSearchParams({ file: inOneFolder ? `${top}.zip` : top })}`)
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  if (chosenFiles()[0] !== file) return;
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

/**
 * The field itself only counts several files.
 * @param {string} [problem] why none could be taken
 */
function listFiles(problem) {
  const line = document.getElementById("upload-files");
  const names = chosenFiles().map(({ name }) => name);
  const listed = names.length > LISTED ? [...names.slice(0, LISTED), "…"] : names;
  const { most, mib = "", tooLarge } = findForm()?.dataset ?? {};
  const largest = largestPast(chosenFiles(), Number(most), mib);
  const fault = largest ? `${tooLarge} ${largest}` : problem;
  field("file")?.setCustomValidity(largest ? (fault ?? "") : "");
  line?.replaceChildren(fault ?? (names.length > 1 ? listed.join(", ") : ""));
  line?.classList.toggle("bad", fault !== undefined);
}

/** Brings the answer into view. A typed name and the source stay for another try, unless the upload passed. */
function followVerdict() {
  if (awaited === undefined) return;
  const refusal = document.querySelector("#upload-answer .notice, .hand-in .notice");
  if (!refusal && document.querySelector(".hand-in")) return;
  const source = field("source");
  if (source && !refusal) source.value = "";
  if (!refusal && field("name")?.value === awaited) chosen = false;
  awaited = undefined;
  refusal?.scrollIntoView({ block: "nearest" });
}

function noteSent() {
  const [name, file] = [field("name"), field("file")];
  if (!name || !file) return;
  if (suggested) sentAs.set(suggested, name.value);
  // Refused on the spot, it may only need another name. Otherwise it will be rebuilt, and must be chosen again.
  if (!document.querySelector("#upload-answer .notice")) file.value = "";
  awaited = name.value;
  document.querySelector(".hand-in")?.scrollIntoView({ block: "nearest" });
  followVerdict();
  listFiles();
  sayWhatItMakes();
}

/** @param {import("./chosen-files.js").LeftOut[]} leftOut what the browser does not send, so that the server cannot list it */
function listLeftOut(leftOut) {
  const listed = leftOut.map(({ path, why }) => `${path} (${why})`).join(", ");
  document.getElementById("upload-left-out")?.replaceChildren(listed && `${findForm()?.dataset.leftOut} ${listed}`);
}

/** @param {import("./chosen-files.js").Chosen} chosen */
function choose({ files, leftOut }) {
  const [input, transfer] = [field("file"), new DataTransfer()];
  if (!input) return;
  for (const file of files.toSorted((a, b) => a.name.localeCompare(b.name))) transfer.items.add(file);
  input.files = transfer.files;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  listLeftOut(leftOut);
  if (files.length === 0) listFiles(findForm()?.dataset.noFiles);
  findForm()?.scrollIntoView({ block: "nearest" });
}

/** A field takes files or a folder, and not both, so the folder has one of its own that is never sent. */
function offerFolder() {
  const picker = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
  picker.addEventListener("change", () => {
    folderFiles([...(picker.files ?? [])]).then(choose);
    picker.value = "";
  });
  document.addEventListener("click", ({ target }) => target === document.getElementById("upload-folder") && picker.click());
  const reveal = () => document.getElementById("upload-folder")?.removeAttribute("hidden");
  document.addEventListener("updated", reveal);
  reveal();
}

/** Lets files be dropped anywhere on the page: a near miss would otherwise make the browser leave for the file. */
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
    if (!event.dataTransfer || !wanted(event)) return;
    event.preventDefault();
    droppedFiles(event.dataTransfer).then(choose, () => choose({ files: [], leftOut: [] }));
  });
}

export function enhanceUpload() {
  document.addEventListener("input", ({ target }) => {
    if (target === field("name")) chosen = true;
    if (target === field("file")) {
      listFiles();
      listLeftOut([]);
      suggestName();
    }
    sayWhatItMakes();
  });
  document.addEventListener("sent", ({ target }) => target === findForm() && noteSent());
  document.addEventListener("updated", followVerdict);
  acceptDrops();
  offerFolder();
}
