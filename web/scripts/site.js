import { showFinal } from "./bracket.js";
import { enhanceForms } from "./forms.js";
import { goLive } from "./live.js";
import { localiseTimeFields, localiseTimes } from "./times.js";
import { keepTurn } from "./turn.js";
import { enhanceUpload } from "./upload.js";

localiseTimes(document);
localiseTimeFields();
enhanceForms();
enhanceUpload();
keepTurn();
showFinal();
goLive();
