import { enhanceForms } from "./forms.js";
import { goLive } from "./live.js";
import { localiseTimeFields, localiseTimes } from "./times.js";
import { keepTurn } from "./turn.js";

localiseTimes(document);
localiseTimeFields();
enhanceForms();
keepTurn();
goLive();
