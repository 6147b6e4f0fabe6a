import { enhanceForms } from "./forms.js";
import { goLive } from "./live.js";
import { localiseTimeFields, localiseTimes } from "./times.js";
import { keepTurn } from "./turn.js";

localiseTimes(document);
localiseTimeFields();
enhanceForms();
keepTurn();
goLive();

for (const button of document.querySelectorAll("button")) {
  if (!("fullScreen" in button.dataset) || !document.fullscreenEnabled) continue;
  button.hidden = false;
  button.addEventListener("click", () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
  );
}
