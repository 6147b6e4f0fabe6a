import { showFinal } from "./bracket.js";
import { followBudget } from "./budget.js";
import { enhanceForms } from "./forms.js";
import { goLive } from "./live.js";
import { localiseTimeFields, localiseTimes } from "./times.js";
import { keepTurn } from "./turn.js";
import { enhanceUpload } from "./upload.js";

localiseTimes(document);
localiseTimeFields();
enhanceForms();
followBudget();
enhanceUpload();
keepTurn();
showFinal();
goLive();
