// The server writes times in UTC; this shows them, and takes them, in the visitor's own time zone.

const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
const exact = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "medium" });

/** @param {Document} page */
export function localiseTimes(page) {
  for (const time of page.querySelectorAll("time")) {
    time.textContent = ("seconds" in time.dataset ? exact : format).format(new Date(time.dateTime));
  }
}

export function localiseTimeFields() {
  for (const input of document.querySelectorAll("input")) {
    if (input.type !== "datetime-local") continue;
    if (input.value) {
      const moment = new Date(`${input.value}Z`);
      input.value = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
    }
    input.form?.addEventListener("formdata", ({ formData }) => {
      if (input.value) formData.set(input.name, new Date(input.value).toISOString());
    });
  }
  for (const label of document.querySelectorAll("[data-zone]")) label.textContent = format.resolvedOptions().timeZone;
}
