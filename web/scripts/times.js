// The server writes times in UTC; this shows them, and takes them, in the visitor's own time zone.

const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
const exact = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "medium" });

/** A time as the server writes one in a sentence: `2031-05-04 10:30:00 UTC`, or as RFC 3339 does, perhaps in quotes. */
const WRITTEN = /("?)(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)?(?: UTC|Z|\+00:00)\1/g;

/**
 * A sentence of the server's, with its times in the visitor's zone.
 * @param {string} text
 */
export function inLocalTime(text) {
  return text.replace(WRITTEN, (written, _, day, time) => {
    const moment = new Date(`${day}T${time}Z`);
    if (Number.isNaN(moment.getTime())) return written;
    return (moment.getUTCSeconds() === 0 ? format : exact).format(moment);
  });
}

/** @param {Document} page */
export function localiseTimes(page) {
  for (const time of page.querySelectorAll("time")) {
    time.textContent = ("seconds" in time.dataset ? exact : format).format(new Date(time.dateTime));
  }
  for (const sentence of page.querySelectorAll("[data-times]")) {
    for (const part of sentence.childNodes) if (part instanceof Text) part.data = inLocalTime(part.data);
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
